#pragma once

#if defined(_WIN32)
#if defined(WAVEGRID_BUILDING)
#define WAVEGRID_API __declspec(dllexport)
#else
#define WAVEGRID_API
#endif
#else
#define WAVEGRID_API __attribute__((visibility("default")))
#endif
