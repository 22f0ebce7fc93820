/* Gumption's C API. Generated from crates/gumption-c by its tests: do not edit. The guide is docs/c.md.
 *
 * Status   A function that can fail gives GUMPTION_OK or a code, with a text from gumption_last_error. A call that fails
 *          writes no results.
 * Handles  are numbers, and never 0. A stale or mistaken one gets an error.
 * Text     is UTF-8.
 * Pointers that you pass are null, or valid for their type and count until the call returns; the library copies what it
 *          keeps. Null gets an error unless a comment allows it, the count is 0, or it stands for a nil GumptionValue.
 * Lending  What a function lends is valid until you call that same function on that world again, or destroy the world.
 * Growth   Later releases may add fields at the end of structs that begin with `size` or that are lent by pointer.
 * Threads  Any thread may use a world, one call at a time; a call that overlaps another gets GUMPTION_ERROR_BUSY.
 */
