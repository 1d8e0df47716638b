// The scalar unit's caches. That for instructions is not modelled, so a preload only takes its own step.
#pragma once

#include "hwmodel/device.h"

inline void asc_dcci_single(const void* dst) { hw::send("flush_cache", dst); }
inline void asc_dcci_entire_out() { hw::send("flush_whole_cache"); }
inline void asc_dcci_entire_all() { asc_dcci_entire_out(); }

// Neither UB nor atomic stores are cached.
inline void asc_dcci_entire_atomic() { hw::send("scalar_step"); }
inline void asc_ub_dcci_single(const void*) { hw::send("scalar_step"); }
inline void asc_dcci_entire_ub() { hw::send("scalar_step"); }

inline void asc_datacache_preload(const void*, int64_t) { hw::send("scalar_step"); }
inline void asc_icache_preload(const void*, int64_t = 0) { hw::send("scalar_step"); }
inline int64_t asc_get_icache_preload_status() { return 0; }
