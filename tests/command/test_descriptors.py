"""Sampled images, samplers, texel buffers and arrays of descriptors on the command line."""

import json

from harness import CommandTest, png

SAMPLE = """
Texture2D<float> tex;
SamplerState smp;
RWStructuredBuffer<float> at;
[numthreads(4, 1, 1)] void main(uint i : SV_DispatchThreadID) {
  at[i] = round(10 * tex.SampleLevel(smp, float2(at[i], 0.5), 0));
}"""

ARRAYS = """#version 450
layout(binding = 0) uniform sampler1D curves[2];
layout(binding = 1) buffer B { float x[]; } bufs[2];
void main() {
  bufs[0].x[0] = textureLod(curves[0], 1.25, 0).x;
  bufs[1].x[0] = textureLod(curves[1], 1.25, 0).x;
}"""


class Descriptors(CommandTest):
    def test_samplers(self):
        self.write("sample.slang", SAMPLE)
        self.write("a.png", png(2, [[51, 255]], 0))
        run = "run sample.slang --threads 2 tex=a.png --print at"
        self.assertEqual(self.printed(f"{run} at=0.5,1.25 smp=linear"), ["6", "10"])
        self.assertEqual(self.printed(f"{run} at=0.6,1.25 smp=repeat,nearest"), ["10", "2"])
        self.assertEqual(self.printed(f"{run} at=0.6,1.75 smp=nearest,mirror"), ["10", "2"])
        self.assertEqual(
            self.printed(f"{run} at=1,3 smp=unnormalized,border tex.format=r8"), ["6", "0"]
        )
        self.refused(f"{run} at=0,0", "missing", "`smp`")
        self.refused(f"{run} at=0,0 smp=cubic", "`cubic`", "nearest, linear")
        self.refused(f"{run} at=0,0 smp=clamp,repeat", "more than one")
        self.refused(f"{run} at=0,0 smp=linear --print smp", "plain value")
        self.refused(f"{run} at=0,0 smp=linear tex.sampler=nearest", "no sampler of its own")
        self.refused(f"{run} at=0,0 smp=linear tex.format=rgb8", "`rgb8` is not a format")
        self.refused(f"{run} at=0,0 smp=linear at.format=r8", "has no format")
        self.refused(f"{run} at[0]=0,0", "no array of descriptors")

    def test_arrays(self):
        self.write("arrays.comp", ARRAYS)
        run = "run arrays.comp --groups 1 curves.format=r32f curves[1]=3,4 curves[0]=1,2"
        both = f"{run} bufs[0]=0 bufs[1]=iota:2"
        self.assertEqual(
            self.printed(f"{both} --print bufs[0] --print bufs[1]"),
            ["bufs[0]:", "2", "bufs[1]:", "4", "1"],
        )
        samplers = "curves.sampler=nearest,repeat curves[1].sampler=nearest,border"
        self.call(f"{both} {samplers} --save bufs[0]=a.txt --save bufs[1]=b.txt")
        self.assertEqual((self.read("a.txt"), self.read("b.txt")), (b"1\n", b"0\n1\n"))
        self.refused(f"{run} bufs[0]=0", "`bufs[1]` is missing")
        self.refused(f"{run} bufs=0", "as in bufs[0]")
        self.refused(f"{run} bufs[x]=0", "has no index")
        self.refused(f"{both} bufs[2]=0", "elements 0 to 1")
        self.refused(f"{both} bufs[1]=0", "given twice")
        self.refused(f"{both} --print bufs", "as in bufs[0]")
        self.refused("run arrays.comp --groups 1 curves.format=r8", "`curves` is not")

    def test_an_array_of_any_length(self):
        self.write(
            "last.slang",
            "RWStructuredBuffer<uint> bufs[]; uniform uint n;"
            "[numthreads(1, 1, 1)] void main() { bufs[n - 1][0] += bufs[0][0]; }",
        )
        run = "run last.slang --groups 1 n=3 bufs[0]=5 bufs[2]=1"
        self.assertEqual(self.printed(f"{run} bufs[1]=0 --print bufs[2]"), ["6"])
        self.refused(run, "`bufs[1]` is missing")
        self.refused(f"{run} bufs[1]=0 bufs[99999999999]=0", "`bufs[3]` is missing")

    def test_texel_buffers_and_layers(self):
        self.write(
            "texels.slang",
            """Buffer<float2> src; Texture2DArray<float> layers;
            [format("r32f")] RWBuffer<float> dst;
            [numthreads(1, 1, 1)] void main(uint i : SV_DispatchThreadID) {
              dst[i] = src[i].y + layers[uint3(1, 0, i)];
            }""",
        )
        run = "run texels.slang dst=zeros:2 --print dst"
        self.assertEqual(
            self.printed(f"{run} --threads 2 src=0,10,0,20 layers=iota:2x1x2"), ["11", "23"]
        )
        self.assertEqual(
            self.printed(f"{run} --threads 1 src=0,255 src.format=rg8 layers=iota:2x1"), ["2", "0"]
        )
        self.refused(f"{run} --threads 1 layers=iota:2", "layered 2D image", "64x64x64")
        self.refused(f"{run} --threads 1 src=0,0 layers=iota:2x1 dst.format=r8", "declares r32f")

    def test_info(self):
        self.write("arrays.comp", ARRAYS)
        shown = self.call("info arrays.comp").stdout
        self.assertIn("array of 2 sampled 1D images of float32 with a sampler", shown)
        self.assertIn("curves[0]=VALUE curves[1]=VALUE [curves.format=FORMAT]", shown)
        parameters = json.loads(self.call("info arrays.comp --json").stdout)["parameters"]
        self.assertCountEqual(
            [(p["name"], p["kind"], p["count"], p["access"]) for p in parameters],
            [("curves", "image and sampler", 2, "read"), ("bufs", "buffer", 2, "written")],
        )
