import ast
import struct

from harness import CommandTest, npy, png

PARTICLE = "struct Particle { float3 at; uint id; float mass; };"


class Npy(CommandTest):
    def test_byte_orders_types_and_fortran_order(self):
        run = self.keeper("float")
        for descr, code in ("<f4", "<6f"), (">f8", ">6d"), (">i2", ">6h"), ("<f2", "<6e"):
            self.write("a.npy", npy(descr, (2, 3), struct.pack(code, 1, 2, 3, 4, 5, 6)))
            self.assertEqual(self.printed(f"{run} data=a.npy --print data"), list("123456"))
        self.write(
            "a.npy", npy("|u1", (2, 3, 2), bytes([0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11]), True)
        )
        self.assertEqual(
            self.printed(f"{run} data=a.npy --print data"), [str(i) for i in range(12)]
        )

    def test_saving_keeps_the_shape(self):
        self.call(f"{self.keeper('int2')} data=iota:3x2 --save data=out.npy")
        saved = self.read("out.npy")
        self.assertEqual(
            ast.literal_eval(saved[10:128].decode()),
            {"descr": "<i4", "fortran_order": False, "shape": (2, 3, 2)},
        )
        self.assertEqual(saved[128:], struct.pack("<12i", *range(12)))

    def test_structs_match_by_name_and_survive_every_format(self):
        run = self.keeper("Particle", PARTICLE)
        fields = [("mass", ">f8"), ("", "|V2"), ("id", "<u2"), ("at", "<f4", (3,))]
        self.write(
            "a.npy", npy(fields, (1,), struct.pack(">d", 0.5) + struct.pack("<2xH3f", 7, 1, 2, 3))
        )
        expected = ["at=1,2,3", "id=7", "mass=0.5"]
        saves = " ".join(f"--save data=out.{kind}" for kind in ("npy", "csv", "txt", "bin"))
        self.assertEqual(self.printed(f"{run} data=a.npy --print data {saves}"), expected)
        for kind in "npy", "csv", "txt", "bin":
            self.assertEqual(self.printed(f"{run} data=out.{kind} --print data"), expected)
        self.assertEqual(self.read("out.bin"), struct.pack("<3fIf12x", 1, 2, 3, 7, 0.5))

    def test_bad_files(self):
        run = self.keeper("uint")
        for contents, cause in [
            (npy("<u4", (10**12,), bytes(8)), "promises"),
            (npy("<u4", (2**63, 2), b""), "promises"),
            (npy("<u4", (1,), bytes(8)), "promises"),
            (npy("<u4", (-1,), b""), "`-1`"),
            (npy("<c8", (1,), bytes(8)), "`<c8`"),
            (npy("<u4", (1,), bytes(4))[:30], "cut off"),
            (npy("<i4", (2,), struct.pack("<2i", 1, -1)), "element 1: -1 does not fit"),
            (npy("<f4", (1,), struct.pack("<f", 0.5)), "0.5 does not fit"),
            (b"PK\x03\x04", ".npz"),
        ]:
            self.write("bad.npy", contents)
            self.refused(f"{run} data=bad.npy", "bad.npy", cause)
        self.write("a.npy", npy("<f4", (4, 3), bytes(48)))
        self.refused(f"{self.keeper('float4')} data=a.npy", "(4, 3)", "4 numbers")


class Png(CommandTest):
    def test_every_kind_reads_as_rgba(self):
        run = self.keeper("uint4")
        palette = [(b"PLTE", bytes([1, 2, 3, 4, 5, 6])), (b"tRNS", bytes([9]))]
        for picture, expected in [
            (png(2, [[7, 8]], 0), "7 7 7 255 8 8 8 255"),
            (png(2, [[0b01000000]], 0, depth=1), "0 0 0 255 255 255 255 255"),
            (png(1, [[7, 9]], 4), "7 7 7 9"),
            (png(1, [[1, 2, 3]], 2, chunks=[(b"gAMA", struct.pack(">I", 100000))]), "1 2 3 255"),
            (png(2, [[1, 0]], 3, chunks=palette), "4 5 6 255 1 2 3 9"),
            (png(1, [[1, 0]], 0, depth=16), "256 256 256 65535"),
        ]:
            self.write("a.png", picture)
            self.assertEqual(self.printed(f"{run} data=a.png --print data"), expected.split())

    def test_floats_run_from_0_to_1_and_back(self):
        self.write("a.png", png(3, [[0, 51, 255]], 0))
        line = f"{self.keeper('float')} data=a.png --print data --save data=b.png"
        self.assertEqual(self.printed(line), ["0", "0.2", "1"])
        self.assertEqual(
            self.printed(f"{self.keeper('uint')} data=b.png --print data"), ["0", "51", "255"]
        )

    def test_a_grey_palette_is_grey_and_clipping_is_noted(self):
        self.write(
            "a.png", png(2, [[1, 0]], 3, chunks=[(b"PLTE", bytes([7, 7, 7, 200, 200, 200]))])
        )
        self.assertEqual(
            self.printed(f"{self.keeper('uint')} data=a.png --print data"), ["200", "7"]
        )
        self.assertIn(
            "clipped", self.call(f"{self.keeper('float')} data=iota:3x2 --save data=b.png").stderr
        )

    def test_an_image_of_three_channels_has_no_alpha(self):
        self.write(
            "rgb.slang",
            "RWTexture2D<float3> c;"
            "[numthreads(1, 1, 1)] void main() { c[uint2(0)] = float3(1, 0, 1); }",
        )
        self.call("run rgb.slang --threads 1 c=zeros:1x1 --save c=c.png")
        self.assertEqual(
            self.printed(f"{self.keeper('uint')} data=c.png --print data"), ["255", "0", "255"]
        )

    def test_images(self):
        self.write(
            "invert.comp",
            """#version 450
            layout(local_size_x = 8, local_size_y = 8) in;
            layout(binding = 0, rgba8) uniform image2D src;
            layout(binding = 1, r32f) uniform image2D dst;
            void main() {
              ivec2 at = ivec2(gl_GlobalInvocationID);
              imageStore(dst, at, 1 - imageLoad(src, at));
            }""",
        )
        self.write("a.png", png(2, [[0, 0, 255, 255]], 0, depth=16))
        run = "run invert.comp --threads 2,1 src=a.png"
        self.assertEqual(self.printed(f"{run} dst=zeros:2x1 --print dst"), ["1", "0"])
        self.refused(f"{run} dst=zeros:2", "2D image", "zeros:640x480")

    def test_bad_files(self):
        run = self.keeper("uint")
        for contents in png(2, [[7, 8]], 0)[:50], png(900000, [[0]], 0, height=900000), b"GIF89a":
            self.write("bad.png", contents)
            self.refused(f"{run} data=bad.png", "bad.png", "PNG")


class Saving(CommandTest):
    def test_a_failed_run_leaves_files_as_they_were(self):
        run = self.keeper("int")
        self.write("old.txt", "precious")
        self.refused(f"{run} data=x --save data=old.txt", "`x`")
        self.refused(f"{run} data=1,2 --save data=old.txt --save data=flat.png", "zeros:640x480")
        self.refused(f"{run} data=random:9x9 --save data=old.txt --save data=b.png", "0 to 65535")
        self.refused(f"{run} data=1 --save data=old.txt --save data=absent/b.txt", "absent/b.txt")
        self.refused(f"{run} data=1 --save data=old.txt --save data=b.jpg", ".npy")
        self.assertEqual(self.read("old.txt"), b"precious")
        self.assertEqual(
            sorted(path.name for path in self.folder.iterdir()), ["keep.slang", "old.txt"]
        )

    def test_a_file_can_be_read_and_saved_in_one_run(self):
        self.write("a.csv", b"\xef\xbb\xbfx;y\r\n1;2\r\n\r\n3;4\r\n")
        self.call(f"{self.keeper('int')} data=a.csv --save data=a.csv")
        self.assertEqual(self.read("a.csv"), b"1,2\n3,4\n")
