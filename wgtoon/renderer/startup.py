"""Takes most of a second off the first picture."""

from functools import cache

# As wgpu-py spells them. One that it no longer uses does no harm.
_DATA = ("intptr_t", "uintptr_t", "uint8_t *", "WGPUChainedStruct * ")
_ARRAYS = ("char []", "uint8_t []", "uint32_t []")
_CALLBACKS = (
    "void(WGPUDevice const *, WGPUDeviceLostReason, WGPUStringView, void *, void *)",
    "void(WGPUDevice const *, WGPUErrorType, WGPUStringView, void *, void *)",
    "void(WGPURequestDeviceStatus, WGPUDevice, WGPUStringView, void *, void *)",
    "void(WGPUMapAsyncStatus, WGPUStringView, void *, void *)",
)


@cache
def resolve_c_types() -> None:
    """wgpu-py names each C type in a string, and cffi parses every typedef again for each new one.

    One function type that has them all as parameters is parsed in about the time of three.
    """
    from wgpu.backends.wgpu_native._ffi import ffi

    names = [name for name in ffi.list_types()[0] if name.startswith("WGPU") and "Proc" not in name]
    arrays = [*_ARRAYS, *(f"{name}[]" for name in names)]
    others = [*_DATA, *_CALLBACKS, *(f"{name} *" for name in names)]
    # As a parameter, an array would become a pointer; a pointer to one stays as it is.
    parameters = [each.replace("[]", "(*)[]") for each in arrays] + others
    types = ffi.typeof(f"void(*)({', '.join(parameters)})").args
    for spelling, parsed in zip(arrays + others, types, strict=True):
        known = parsed.item if spelling.endswith("[]") else parsed
        ffi._parsed_types.setdefault(spelling, (known, spelling in _CALLBACKS))
