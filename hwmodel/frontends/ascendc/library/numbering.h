// Numbers keys in the order of their first sight. Each command needs several, and std::unordered_map's divisions
// would take half of the program's time.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace hw {

template <typename Key>
class Numbering {
public:
    // The number, and whether the key is new.
    std::pair<int64_t, bool> of(const Key& key, uint64_t hash) {
        size_t at = firstSlot(hash);
        for (; slots[at] >= 0; at = nextSlot(at)) {
            if (const Known& each = known[slots[at]]; each.hash == hash && each.key == key) return {slots[at], false};
        }
        slots[at] = known.size();
        known.push_back({hash, key});
        if (known.size() * 2 > slots.size()) grow();
        return {known.size() - 1, true};
    }

private:
    struct Known {
        uint64_t hash;
        Key key;
    };

    size_t firstSlot(uint64_t hash) const { return hash * 0x9E3779B97F4A7C15 >> 32 & (slots.size() - 1); }
    size_t nextSlot(size_t at) const { return (at + 1) & (slots.size() - 1); }

    void grow() {
        slots.assign(slots.size() * 4, -1);
        for (size_t number = 0; number < known.size(); ++number) {
            size_t at = firstSlot(known[number].hash);
            while (slots[at] >= 0) at = nextSlot(at);
            slots[at] = number;
        }
    }

    std::vector<Known> known;
    std::vector<int64_t> slots = std::vector<int64_t>(64, -1);
};

}  // namespace hw
