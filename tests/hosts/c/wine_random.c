/* Wine 8 lacks bcryptprimitives.dll, which Rust's standard library imports. This stands in for it in the tests. */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T length) { return RtlGenRandom(bytes, (ULONG)length); }
