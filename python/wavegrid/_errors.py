"""What wavegrid raises, besides TypeError for an argument of the wrong type."""


class Error(Exception):
    """The base of wavegrid's exceptions. Raised itself, it means a bug in wavegrid."""


class InputError(Error, ValueError):
    """The kernel, an argument or a request is wrong. Nothing was queued."""


class DeviceError(Error, RuntimeError):
    """There is no such device, it is out of memory, it was lost, or a launch failed."""
