// The game's side of a running program: it hears the world, keeps the trace, and bounds the work.
#ifndef EVENTBUS_TESTS_PROOF_STAGE_H_
#define EVENTBUS_TESTS_PROOF_STAGE_H_

#include <deque>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "tests/proof/cast.h"
#include "tests/proof/program.h"
#include "tests/proof/trace.h"
#include "tests/proof/world.h"

namespace proof {

class Stage : public Client {
 public:
  explicit Stage(const Program& program) : program_(program) {}

  Trace Run(WorldMaker make_world) && {
    std::unique_ptr<World> world = make_world(*this, program_.limits);
    world_ = world.get();
    Perform(program_.steps);
    Note("the bus ends");
    world.reset();
    Note("# captures are left", captures_);
    return std::move(trace_);
  }

 protected:
  struct Thrown {};

  struct Listener {
    const Step* step;
    int calls_running = 0;
  };

  // What a step can know of where it runs.
  struct Scene {
    std::optional<int> listener{};
    Handle current = 0;
    Reply* reply = nullptr;
    unsigned round = 0;
  };

  virtual void PerformStep(const Step& step) = 0;

  // The world's calls.

  Reply Hear(const Call& call) override {
    const Event& event = call.event;
    if (IsBuiltIn(event.type)) {
      for (const Handle each : {call.target, call.current, event.subject, event.parent}) {
        cast_.Meet(each);
      }
    }
    if (!trace_.left_open) ++trace_.calls;
    Note("listener # hears %(#, was #, of $, in $) target=$ current=$ id=# stopped=#",
         call.listener, event.type, event.value, event.previous, cast_.NumberOf(event.subject),
         cast_.NumberOf(event.parent), cast_.NumberOf(call.target), cast_.NumberOf(call.current),
         call.game_id.value_or(-1), call.stopped);
    Reply reply{.answer = (event.value * 31 + call.listener) % 100'003};
    RunListener({.listener = call.listener,
                 .current = cast_.NumberOf(call.current) != kNull ? call.current : 0,
                 .reply = &reply,
                 .round = static_cast<unsigned>(call.listener + event.value)});
    return reply;
  }

  void HearError(Fault fault) override {
    Note(fault == Fault::kRunaway  ? "error: a runaway"
         : fault == Fault::kMisuse ? "error: misuse"
                                   : "error: another");
  }

  // The order in which captures end is not promised, so only those that one Unsubscribe ends act.
  void CaptureEnded(int number) override {
    Listener& listener = listeners_[number];
    --captures_;
    if (listener.calls_running > 0) Note("listener # loses its captures while it runs", number);
    if (unsubscribing_ != number) return;
    unsubscribing_.reset();
    Note("listener # loses its captures", number);
    if (listener.step->manner.dying_runs_body) Try([&] { RunListener({.listener = number}); });
  }

  void LeftOpen() override { trace_.left_open = true; }

  // Control.

  template <class... Values>
  void Note(const char* text, Values... values) {
    if (!trace_.left_open) trace_.lines.push_back({text, depth_, {static_cast<int>(values)...}});
  }

  // Notes a call of the world that is about to be made.
  template <class... Values>
  void Begin(const char* text, Values... values) {
    ++trace_.operations;
    Note(text, values...);
  }

  void Gives(int result) { Note("gives #", result); }
  void GivesEntity(Handle entity) { Note("gives $", cast_.Meet(entity)); }

  void RunListener(Scene scene) {
    Listener& listener = listeners_[*scene.listener];
    ++listener.calls_running;
    ++depth_;
    std::swap(scene_, scene);
    const absl::Cleanup leave = [&] {
      scene_ = scene;
      --depth_;
      --listener.calls_running;
    };
    Perform(listener.step->body);
  }

  void Try(auto attempt) {
    try {
      attempt();
    } catch (const Thrown&) {
      Note("caught");
    }
  }

  bool MayGoOn() const {
    return !trace_.left_open && trace_.lines.size() <= program_.max_lines &&
           (depth_ == 0 || fuel_ > 0);
  }

  void Perform(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      if (!MayGoOn()) return;
      fuel_ = depth_ == 0 ? program_.fuel : fuel_ - 1;
      if (depth_ > 0 || scopes_ > 0) {
        PerformStep(step);
      } else {
        Try([&] { PerformStep(step); });
      }
      if (depth_ > 0) continue;
      // D6: by now every listener that has ended has lost its captures.
      if (std::exchange(noted_captures_, captures_) != captures_) Note("# captures", captures_);
    }
  }

  World* world_ = nullptr;
  Cast cast_;
  std::deque<Listener> listeners_;
  Scene scene_;
  int scopes_ = 0;  // Of Holds, which an exception is to unwind.
  int events_ = 0;
  int captures_ = 0;
  std::optional<int> unsubscribing_;

 private:
  const Program& program_;
  Trace trace_;
  int depth_ = 0;  // Of listeners, and of their captures' destructors.
  int fuel_ = 0;
  int noted_captures_ = 0;
};

}  // namespace proof

#endif  // EVENTBUS_TESTS_PROOF_STAGE_H_
