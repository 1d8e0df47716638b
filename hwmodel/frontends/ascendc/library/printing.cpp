// Formats what a kernel prints. The model writes it out, once the machine has caught up with the core.
#include <cstring>
#include <string>

#include "ascendc/printing/dumps.h"
#include "ascendc/printing/text.h"
#include "library.h"

namespace hw {
namespace {

// A vector function's dumps pass through the reserved top of UB, below what the operations on tensors keep there.
constexpr int64_t dumpRoom = 2048, keptAbove = 2048;

struct Deferred {
    std::vector<std::pair<std::string, Dump>> items;  // each is a text, or else a dump
    int64_t bytes = 0;
};

template <typename Value>
void appendFormatted(std::string& text, const std::string& conversion, Value value) {
    std::string piece(std::snprintf(nullptr, 0, conversion.c_str(), value), '\0');
    std::snprintf(piece.data(), piece.size() + 1, conversion.c_str(), value);
    text += piece;
}

// `start` is the conversion up to its length, for which the value's own type stands in.
void appendValue(std::string& text, const std::string& start, char letter, const Printed& value) {
    const bool isReal = value.kind == Printed::real;
    const long long whole = isReal ? static_cast<long long>(value.fraction) : value.whole;
    if (std::strchr("fFeEgGaA", letter)) {
        appendFormatted(text, start + letter, isReal ? value.fraction : static_cast<double>(whole));
    } else if (std::strchr("di", letter)) {
        appendFormatted(text, start + "lld", whole);
    } else if (std::strchr("uxXo", letter)) {
        appendFormatted(text, start + "ll" + letter, value.bytes == 4 ? whole & 0xFFFFFFFF : whole);
    } else if (letter == 'c') {
        appendFormatted(text, start + letter, static_cast<int>(whole));
    } else if (letter == 'p') {
        appendFormatted(text, start + letter, reinterpret_cast<void*>(whole));
    } else if (value.kind != Printed::pointer || whole >> 44 == 1) {
        fail("invalid-argument", "printf's %s takes a string, and one in device memory is not modelled");
    } else {
        appendFormatted(text, start + letter, whole ? reinterpret_cast<const char*>(whole) : "(null)");
    }
}

std::string formatted(const char* format, const Printed* values, size_t count) {
    std::string text;
    size_t used = 0;
    auto next = [&]() -> const Printed& {
        if (used == count) fail("invalid-argument", "printf's format needs more than the {} values given", count);
        return values[used++];
    };
    for (const char* at = format; *at; ++at) {
        if (*at != '%' || *++at == '%') {
            text += *at;
            continue;
        }
        std::string start = "%";
        for (; *at && std::strchr("-+ #.*0123456789", *at); ++at) {
            start += *at == '*' ? std::to_string(static_cast<int>(next().whole)) : std::string(1, *at);
        }
        at += std::strspn(at, "hljztL");
        if (!*at || !std::strchr("fFeEgGaAdiuxXocps", *at))
            fail("invalid-argument", "printf's format has an unknown conversion");
        appendValue(text, start, *at, next());
    }
    return text;
}

void sendText(std::string text, bool namesTheCore) {
    text.resize((text.size() + 7) / 8 * 8);
    for (size_t at = 0; at < text.size(); at += 8) {
        int64_t word;
        std::memcpy(&word, &text[at], 8);
        send("add_text", word);
    }
    ask("print_text", namesTheCore);
}

void sendDump(const Dump& dump) {
    for (int axis = 0; axis < dump.axes; ++axis) send("add_axis", dump.shape[axis]);
    ask("dump", dump.address, dump.dtype, dump.desc, dump.count, dump.position, dump.shownAddress);
}

}  // namespace

void printText(const char* format, const Printed* values, size_t count) {
    const std::string text = formatted(format, values, count);
    if (!onCore())
        std::fputs(text.c_str(), stdout);
    else if (inVectorFunction())
        own<Deferred>().items.push_back({text, {}});
    else
        sendText(text, true);
}

void printDump(const Dump& dump) {
    if (inVectorFunction())
        own<Deferred>().items.push_back({"", dump});
    else
        sendDump(dump);
}

int64_t roomForDump(int64_t bytes) {
    int64_t& taken = own<Deferred>().bytes;
    if ((taken += (bytes + 31) / 32 * 32) > dumpRoom) {
        fail("capacity", "one call of a vector function can dump {} B at most", dumpRoom);
    }
    return keptAbove + taken;
}

void printDeferred() {
    const Deferred deferred = std::exchange(own<Deferred>(), {});
    if (place().isCube) return;
    for (const auto& [text, dump] : deferred.items) dump.dtype ? sendDump(dump) : sendText(text, false);
}

void failAssertion(const char* condition, const char* format, const Printed* values, size_t count) {
    static std::string message;  // the wire keeps the address of a string, and this is its last use
    message = formatted(format, values, count);
    message.erase(message.find_last_not_of('\n') + 1);
    abandonVectorFunction();
    fail("invalid-argument", message.empty() ? "the assertion {} failed" : "the assertion {} failed: {}", condition,
         message.c_str());
}

}  // namespace hw

// What the C library's assert calls.
extern "C" void __assert_fail(const char* condition, const char*, unsigned, const char*) noexcept {
    hw::failAssertion(condition, "", nullptr, 0);
}
