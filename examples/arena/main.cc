// A battle of two armies, drawn live in a terminal and summed up at the end. docs/arena.md is the
// tour.

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "examples/arena/flags.h"
#include "examples/arena/game.h"
#include "examples/arena/input/commanders.h"
#include "examples/arena/input/tape.h"
#include "examples/arena/trace_file.h"
#include "examples/arena/view/screen.h"
#include "examples/arena/view/summary.h"

namespace arena {
namespace {

// A signal ends the battle between two ticks, so the terminal is restored and the files are whole.
volatile std::sig_atomic_t interruption = 0;

void CatchInterruptions() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    std::signal(signal, [](int caught) { interruption = caught; });
  }
}

absl::StatusOr<Setup> SetUp(const Flags& flags, Tape& tape) {
  if (!flags.replay) {
    return Setup{.rules = std::string(kRules),
                 .seed = flags.seed.value_or(kDefaultSeed),
                 .ticks = flags.ticks.value_or(kDefaultTicks)};
  }
  absl::StatusOr<Setup> setup = tape.Play(*flags.replay);
  if (!setup.ok()) return setup;
  if (flags.seed) std::cerr << "arena: --seed is ignored, because a recording has its own\n";
  setup->ticks = std::min(setup->ticks, flags.ticks.value_or(setup->ticks));
  return setup;
}

void Fight(Game& game, const Setup& setup, Tape& tape, const Speaker& speaker) {
  Commanders commanders(game.battle(), setup.seed);
  std::optional<Screen> screen;
  if (Terminal::IsThere()) screen.emplace(game.battle(), setup, speaker);

  while (game.battle().tick() < setup.ticks && interruption == 0) {
    if (!tape.playing()) {
      commanders.GiveOrders();
    } else if (!tape.PlayTick()) {
      break;
    }
    game.Tick();
    if (screen) screen->ShowFrame();
  }
}

absl::Status Run(const Flags& flags) {
  absl::Status fault;  // The first. It waits until the terminal is restored.
  Bus bus({.on_error = [&fault](const eventbus::Error& error) {
    fault.Update(absl::UnknownError(std::string(error.message())));
  }});
  Tape tape(bus);
  const absl::StatusOr<Setup> setup = SetUp(flags, tape);
  if (!setup.ok()) return setup.status();
  CatchInterruptions();
  TraceFile trace;
  if (flags.trace) fault = trace.Start(bus, *flags.trace);
  if (flags.record && fault.ok()) fault = tape.Record(*flags.record, *setup);
  if (!fault.ok()) return fault;

  Game game(bus, setup->seed);
  Speaker speaker(game.battle());
  Fight(game, *setup, tape, speaker);
  const std::string summary = SummaryOf(game, *setup, speaker);
  fault.Update(trace.Finish());
  tape.Finish();
  std::cout << summary << std::flush;
  if (!std::cout) fault.Update(absl::UnknownError("cannot write to standard output"));
  return fault;
}

}  // namespace
}  // namespace arena

int main(int argc, char** argv) {
  const absl::StatusOr<arena::Flags> flags = arena::ParseFlags(argc, argv);
  const absl::Status status = flags.ok() ? arena::Run(*flags) : flags.status();
  if (!status.ok()) {
    std::cerr << "arena: " << status.message() << "\n";
    return EXIT_FAILURE;
  }
  return arena::interruption == 0 ? EXIT_SUCCESS : 128 + arena::interruption;
}
