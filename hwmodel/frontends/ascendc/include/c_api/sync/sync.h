// Flags, barriers, mutexes and signals between cores.
#pragma once

#include "ascendc/sync.h"

enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };
enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

inline void asc_sync_notify(pipe_t pipe, pipe_t tpipe, int id) { hw::send("set_flag", pipe, tpipe, id); }
inline void asc_sync_wait(pipe_t pipe, pipe_t tpipe, int id) { hw::send("wait_flag", pipe, tpipe, id); }

inline void asc_sync() { AscendC::PipeBarrier<PIPE_ALL>(); }
inline void asc_sync_vec() { asc_sync(); }
inline void asc_sync_data_barrier(mem_dsb_t) { AscendC::DataSyncBarrier<MemDsbT::ALL>(); }

inline void asc_sync_pipe(pipe_t pipe) {
    if (pipe == PIPE_ALL)
        asc_sync();
    else if (pipe != PIPE_V)
        hw::send("barrier", pipe);
}

namespace hw {

// The vector pipe and both directions of copying wait for the copies so far on `pipe`.
inline void awaitCopies(pipe_t pipe, pipe_t opposite, int id) {
    asc_sync_notify(pipe, opposite, id);
    asc_sync_notify(pipe, PIPE_V, id);
    asc_sync_wait(pipe, opposite, id);
    asc_sync_wait(pipe, PIPE_V, id);
    asc_sync_pipe(pipe);
}

}  // namespace hw

inline void asc_sync_mte2(int id) { hw::awaitCopies(PIPE_MTE2, PIPE_MTE3, id); }
inline void asc_sync_mte3(int id) { hw::awaitCopies(PIPE_MTE3, PIPE_MTE2, id); }

inline void asc_lock(pipe_t pipe, uint8_t mutex_id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
    hw::send("lock", pipe, mutex_id, mode == ASC_LOCK_BLOCK);
}

inline void asc_unlock(pipe_t pipe, uint8_t mutex_id, ascMutexExecuteMode = ASC_LOCK_BLOCK) {
    hw::send("unlock", pipe, mutex_id, false);
}

// The modes are CrossCoreSetFlag's.
#define HW_BETWEEN_CORES(name, mode)                                     \
    inline void asc_sync_##name##_arrive(pipe_t pipe, int64_t flag_id) { \
        hw::send("set_cross_core", pipe, flag_id, mode);                 \
    }                                                                    \
    inline void asc_sync_##name##_wait(pipe_t pipe, int64_t flag_id) {   \
        hw::send("wait_cross_core", pipe, flag_id, mode);                \
    }
HW_BETWEEN_CORES(inter, 0)
HW_BETWEEN_CORES(subblock, 1)
HW_BETWEEN_CORES(block, 2)
HW_BETWEEN_CORES(intra, 4)
#undef HW_BETWEEN_CORES

// asc_`name`_sync is asc_`name`, and then a barrier of all pipes.
#define HW_AND_WAIT(name)                            \
    template <typename... Arguments>                 \
    void asc_##name##_sync(Arguments... arguments) { \
        asc_##name(arguments...);                    \
        asc_sync();                                  \
    }
