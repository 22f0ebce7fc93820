// Comes before each of Luau's files, and hands to Rust whatever would differ between machines or runs.
#pragma once

// Debug builds get the same Luau as release builds.
#undef LUAU_ENABLE_ASSERT
#define NDEBUG 1

// These go first, so that the macros below leave them alone.
#include <cmath>
#include <math.h>
#include <stdint.h>

// Filled in by `src/portable.rs` before anything else is called.
struct gumption_Hooks
{
    double (*acos)(double), (*asin)(double), (*atan)(double), (*cos)(double), (*cosh)(double), (*exp)(double);
    double (*log)(double), (*log2)(double), (*log10)(double), (*sin)(double), (*sinh)(double), (*tan)(double);
    double (*tanh)(double), (*atan2)(double, double), (*pow)(double, double);
    uint32_t (*serial)(const void* table, const void* key);
};

extern "C"
{
    inline gumption_Hooks gumption_hooks;
}

// Luau also writes `std::log2`, and has a `log2` of integers, which stays an overload.
inline double gumption_log2(double x)
{
    return gumption_hooks.log2(x);
}

namespace std
{
using ::gumption_log2;
}

#define acos(x) gumption_hooks.acos(x)
#define asin(x) gumption_hooks.asin(x)
#define atan(x) gumption_hooks.atan(x)
#define atan2(y, x) gumption_hooks.atan2(y, x)
#define cos(x) gumption_hooks.cos(x)
#define cosh(x) gumption_hooks.cosh(x)
#define exp(x) gumption_hooks.exp(x)
#define log(x) gumption_hooks.log(x)
#define log2(x) gumption_log2(x)
#define log10(x) gumption_hooks.log10(x)
#define pow(x, y) gumption_hooks.pow(x, y)
#define sin(x) gumption_hooks.sin(x)
#define sinh(x) gumption_hooks.sinh(x)
#define tan(x) gumption_hooks.tan(x)
#define tanh(x) gumption_hooks.tanh(x)

// Luau hashes a key that is a table, function or userdata by its address. This overload fits those calls better than
// Luau's own function, and gives it a serial number instead.
union GCObject;
struct LuaNode;

template<typename Table>
inline LuaNode* hashpointer(const Table* table, GCObject* key)
{
    return hashpointer(table, reinterpret_cast<const void*>(uintptr_t(gumption_hooks.serial(table, key))));
}
