// Runs an engine of C++ FuzzyLite over columns. It has no batch of its own, so this is the loop that a game would write.
#include <fl/Headers.h>

extern "C" {

const char *version() {
    static const std::string text = fl::fuzzylite::version();
    return text.c_str();
}

fl::Engine *load(const char *fll) { return fl::FllImporter().fromString(fll); }

// Each array holds its columns end to end.
void run(fl::Engine *engine, std::size_t count, const double *inputs, double *outputs) {
    const auto &given = engine->inputVariables();
    const auto &wanted = engine->outputVariables();
    for (std::size_t row = 0; row < count; row++) {
        for (std::size_t i = 0; i < given.size(); i++) given[i]->setValue(inputs[i * count + row]);
        engine->process();
        for (std::size_t i = 0; i < wanted.size(); i++) outputs[i * count + row] = wanted[i]->getValue();
    }
}
}
