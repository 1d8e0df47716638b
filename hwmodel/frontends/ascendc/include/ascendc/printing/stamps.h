// Time stamps, and the switches of the vendor's profiler. The model records every launch whole, so those only take a
// step.
#pragma once

#include "ascendc/printing/text.h"
#include "ascendc/sync.h"

inline void asc_time_stamp(uint32_t desc_id) {
    if (hw::prints) hw::ask("print_time_stamp", desc_id);
}
inline void asc_prof_start() { hw::send("mark"); }
inline void asc_prof_stop() { hw::send("mark"); }

template <pipe_t pipe = PIPE_S, uint16_t fixed = 0>
void asc_mark_stamp(uint16_t = fixed) {
    hw::send("mark");
}

namespace AscendC {

inline void PrintTimeStamp(uint32_t descId) { asc_time_stamp(descId); }
inline void MetricsProfStart() { asc_prof_start(); }
inline void MetricsProfStop() { asc_prof_stop(); }

template <pipe_t pipe = PIPE_S, uint16_t fixed = 0>
void MarkStamp(uint16_t index = fixed) {
    asc_mark_stamp<pipe>(index);
}

}  // namespace AscendC
