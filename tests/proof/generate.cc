// Makes random programs. Each has a temper of its own, which leaves out some verbs and most events
// and piles the rest onto a few lists, since programs that do a little of everything stay small.

#include <algorithm>
#include <limits>
#include <random>
#include <vector>

#include "tests/proof/odds.h"
#include "tests/proof/program.h"

namespace proof {
namespace {

class Generator {
 public:
  Generator(std::uint64_t seed, int size) : random_(seed), size_(size) {
    for (const Odds& odds : kAlways) Allow(odds, 1);
    for (const Odds& odds : kOften) Allow(odds, Among({0, 1, 1, 3}));
    for (const Odds& odds : kWithModels) Allow(odds, models_ ? Among({0, 1, 1, 1, 3}) : 0);
    ChooseTypes();
  }

  Program Make() {
    Program program{.fuel = Among({4, 20, 20, 100, 300}),
                    .max_lines = scale_ > 6 ? 20'000U : 3'000U};
    if (tight_) {
      if (OneIn(2)) {
        program.limits.max_depth = OneIn(4) ? 1 + Below(150) : 1 + Below(8);
      } else {
        program.limits.max_cascade = Below(Among({3, 30}));
      }
      program.fuel = Among({30, 300});
    }
    if (tight_ || (models_ && OneIn(2))) AddWitnesses(program.steps);
    if (models_ && OneIn(3)) AddComponentTypes(program.steps);
    AddEntities(program.steps);
    for (int i = 5 + size_; i > 0; --i) {
      program.steps.push_back(crowds_ && OneIn(12) ? AnyCrowd() : AnyStep(/*inside=*/false, 0));
    }
    program.steps.push_back({Verb::kFlush});
    return program;
  }

 private:
  int Below(int bound) { return static_cast<int>(random_() % static_cast<unsigned>(bound)); }
  bool OneIn(int n) { return Below(n) == 0; }

  template <class T>
  T Among(const std::vector<T>& choices) {
    return choices[Below(static_cast<int>(choices.size()))];
  }
  int Among(std::initializer_list<int> choices) { return Among(std::vector(choices)); }

  // Up to 2 to the power of `bits`. Small ones are likelier, and so are the neighbours of a power
  // of two, where buffers end.
  int Count(int bits) {
    const int power = 1 << Below(bits + 1);
    return OneIn(3) ? power - 1 + Below(3) : 1 + Below(power);
  }

  Number UpTo(int most) { return OneIn(2) ? Number{0, most} : Number{Below(most + 1)}; }

  void Allow(const Odds& odds, int factor) {
    outside_.insert(outside_.end(), odds.outside * factor, odds.verb);
    inside_.insert(inside_.end(), odds.inside * factor, odds.verb);
  }

  void ChooseTypes() {
    for (int i = Among({1, 1, 2, 3, 6}); i > 0; --i) {
      const int type = Below(kHit + 3);
      // More names than any table of types has cells, but for a witness of each.
      const Number names{kNamed, tight_ ? 0 : Among({0, 3, 40, 3000})};
      sent_.push_back(type <= kHit ? Number{type} : type == kHit + 1 ? Number{kHit, 4} : names);
    }
    heard_ = sent_;
    if (OneIn(3)) heard_.push_back({kBeforeDestroy});
    if (!models_) return;
    heard_.resize(1);
    if (OneIn(3)) heard_.push_back({kBeforeDestroy, kRemoved - kBeforeDestroy});
    for (int i = Among({1, 2, 4, 12}); i > 0; --i) {
      heard_.push_back(Among<Number>({{kBeforeDestroy + Below(kNamed - kBeforeDestroy)},
                                      {kHealthChanged + Below(4)},
                                      {kHealthChanged, 5},
                                      {Among({kKillsChanged, kKillsChanged, kCargoChanged})},
                                      {kAdded, 1},
                                      {kBeforeDestroy, kRemoved - kBeforeDestroy}}));
    }
  }

  // Bus-wide listeners that last. They show every event, and keep the program from the question
  // that the rules leave open: whether one that reaches nobody counts towards a limit.
  void AddWitnesses(std::vector<Step>& steps) const {
    for (int type = 0; type <= kNamed; ++type) {
      const auto covers = [&](Number n) { return type >= n.least && type <= n.least + n.spread; };
      if (std::ranges::none_of(heard_, covers)) continue;
      steps.push_back({.verb = Verb::kSubscribe, .type = {type}, .at = {Pick::kAnywhere}});
      steps.push_back({.verb = Verb::kDetach, .other = {Pick::kNewest}});
    }
  }

  // Shows the bus many other types of component before any that an entity has.
  void AddComponentTypes(std::vector<Step>& steps) {
    const Step subscribe{.verb = Verb::kSubscribe, .manner = {.with = {kPlainWiths, 10'000}}};
    const Step unsubscribe{.verb = Verb::kUnsubscribe, .other = {Pick::kNewest}};
    steps.push_back({.verb = Verb::kRepeat,
                     .n = {Among({60 + Below(8), 100, 300})},
                     .body = {subscribe, unsubscribe}});
  }

  // Loose ones, a chain, the children of one, or a random tree.
  void AddEntities(std::vector<Step>& steps) {
    const Pick parent =
        Among<Pick>({{}, {Pick::kNewest}, {Pick::kOldest}, {Pick::kNewest, {0, window_}}});
    std::vector<Step> each = {{.verb = Verb::kCreate, .at = parent}};
    if (models_) each.push_back({.verb = Verb::kAdd, .at = {Pick::kNewest}, .n = {0, sheets_}});
    steps.push_back({models_ && OneIn(2) ? Verb::kCreateRoot : Verb::kCreate});
    steps.push_back({.verb = Verb::kRepeat, .n = {Count(models_ ? 6 : scale_)}, .body = each});
  }

  Pick AnyOne(bool inside, int window) {
    if (inside && OneIn(3)) return {Pick::kOwn};
    return {OneIn(5) ? Pick::kOldest : Pick::kNewest, UpTo(window)};
  }

  Pick AnyEntity(bool inside) { return AnyOne(inside, window_); }
  Pick AnyListener(bool inside) { return AnyOne(inside, Among({0, 3, 40, 1000})); }

  Pick AnyTarget(bool inside) {
    if (Below(8) < global_eighths_) return {};
    return Below(8) < key_eighths_ ? Pick{Pick::kKey, UpTo(keys_)} : AnyEntity(inside);
  }

  Pick AnyPlace(bool inside) {
    if (Below(8) < bus_wide_eighths_) return {Pick::kAnywhere};
    const Pick target = AnyTarget(inside);
    return target.from == Pick::kNone && !OneIn(3) ? AnyEntity(inside) : target;
  }

  std::vector<Step> AnyBody(bool inside, int nesting, int most) {
    std::vector<Step> body;
    for (int i = nesting < 4 ? Below(most) : -1; i >= 0; --i) {
      body.push_back(AnyStep(inside, nesting + 1));
    }
    return body;
  }

  void FillSubscription(Step& step, bool inside, int nesting) {
    constexpr int kHighest = std::numeric_limits<int>::max();
    step.type = Among(heard_);
    step.at = AnyPlace(inside);
    step.n = priorities_ > 0 && OneIn(20) ? Number{Among({kHighest, -kHighest - 1, -1})}
                                          : UpTo(priorities_);
    if (OneIn(3)) step.other = {Pick::kOldest, UpTo(3)};
    step.which = UpTo(1);
    const auto rarely = [&] { return rarity_ > 0 && OneIn(rarity_); };
    step.manner = {.shape = shapes_ && OneIn(2) ? UpTo(4) : Number{usual_shape_},
                   .with = models_ && rarely() ? UpTo(Among({1, 3, 15, 40})) : Number(),
                   .once = rarely(),
                   .immediate = rarely(),
                   .force = models_ && OneIn(3),
                   .collection = models_ && OneIn(3),
                   .dying_runs_body = rarely()};
    if (step.manner.force) step.at = AnyEntity(inside);
    if (OneIn(idleness_)) step.body = AnyBody(/*inside=*/true, nesting, 3);
    if (replies_ && OneIn(4)) {
      step.body.push_back({Among<Verb>({Verb::kConsume, Verb::kStop, Verb::kStopImmediately})});
    }
    // Loops, some of which branch.
    for (int i = tight_ && nesting < 2 ? Below(3) : 0; i > 0; --i) {
      const Verb verb = models_ ? Among<Verb>({Verb::kSend, Verb::kSet, Verb::kSet}) : Verb::kSend;
      step.body.push_back(MakeStep(verb, /*inside=*/true, nesting + 1));
    }
  }

  // One long list, with a listener in it that does something, and a send to it.
  Step AnyCrowd() {
    Step actor = MakeStep(Verb::kSubscribe, /*inside=*/false, 0);
    if (OneIn(2)) actor.type.spread = actor.at.n.spread = actor.n.spread = 0;
    Step idle = actor;
    idle.body.clear();
    if (OneIn(2)) actor.body.push_back({Among<Verb>({Verb::kConsume, Verb::kStopImmediately})});
    const auto crowd = [&](int count) {
      return Step{.verb = Verb::kRepeat, .n = {count}, .body = {idle}};
    };
    Step send = MakeStep(Verb::kSend, /*inside=*/false, 0);
    if (actor.type.least < kBeforeDestroy) send = {Verb::kSend, actor.type, actor.at};
    return {.verb = Verb::kTry,
            .body = {crowd(Count(5)), actor, crowd(Among({0, 30}) + Count(6)), send}};
  }

  Step AnyStep(bool inside, int nesting) {
    return MakeStep(Among(inside ? inside_ : outside_), inside, nesting);
  }

  Step MakeStep(Verb verb, bool inside, int nesting) {
    Step step{verb};
    switch (step.verb) {
      case Verb::kRepeat:
        step.n = {Count(nesting == 0 ? scale_ : 6)};
        [[fallthrough]];
      case Verb::kTry:
      case Verb::kHold:
        step.body = AnyBody(inside, nesting, step.verb == Verb::kRepeat ? Among({1, 3}) : 5);
        break;
      case Verb::kSubscribe:
        FillSubscription(step, inside, nesting);
        break;
      case Verb::kUnsubscribeOwner:
        step.at = OneIn(2) ? Pick{Pick::kAnywhere} : AnyTarget(inside);
        [[fallthrough]];
      case Verb::kUnsubscribeAll:
        step.type = Among(heard_);
        [[fallthrough]];
      case Verb::kSubscribeAgain:
      case Verb::kUnsubscribe:
      case Verb::kDetach:
      case Verb::kPause:
      case Verb::kResume:
        step.other = AnyListener(inside);
        step.which = UpTo(3);
        break;
      case Verb::kPost:
        step.which = OneIn(3) ? UpTo(World::kQueues - 1) : Number();
        [[fallthrough]];
      case Verb::kSend:
        step.type = Among(sent_);
        step.at = AnyTarget(inside);
        step.n = {Below(8)};
        break;
      case Verb::kInsert:
        return AnyMove(inside);
      default:
        if (step.verb >= Verb::kCreate) FillOperands(step, inside);
    }
    return step;
  }

  // An Insert, most often of what has just been extracted, and often at the place that it had.
  Step AnyMove(bool inside) {
    Step extract{Verb::kExtract};
    Step insert{Verb::kInsert};
    for (Step* step : {&extract, &insert}) FillOperands(*step, inside);
    if (OneIn(4)) return insert;
    if (OneIn(2)) {
      insert.which = extract.which;
      insert.n = extract.n;
    }
    return {.verb = Verb::kRepeat, .n = {1 + Below(3)}, .body = {extract, insert}};
  }

  // Of a step on an entity or its components.
  void FillOperands(Step& step, bool inside) {
    step.at = step.verb == Verb::kCreate && OneIn(4) ? Pick() : AnyEntity(inside);
    if (step.verb == Verb::kSetParent && !OneIn(5)) step.other = AnyEntity(inside);
    if (step.verb < Verb::kAdd) {
      step.n = UpTo(keys_);
      return;
    }
    step.which = UpTo(3);
    step.n = UpTo(step.verb == Verb::kAdd ? sheets_ : Among({0, 1, 2, 2, 40}));
    if (step.verb >= Verb::kAssign) step.other = {Pick::kAnywhere, UpTo(sheets_)};
  }

  std::mt19937_64 random_;
  int size_;

  // The temper.
  bool models_ = OneIn(2);
  bool tight_ = OneIn(4);  // It has a small max_depth or max_cascade.
  bool crowds_ = OneIn(3);
  bool replies_ = OneIn(2);
  bool shapes_ = !OneIn(4);
  int usual_shape_ = Below(5);
  int scale_ = OneIn(12) ? Among({8, 11}) : Among({2, 4, 6, 6});  // The bits of its largest counts.
  int window_ = Among({0, 2, 5, 20, 1 << scale_});
  int keys_ = Among({0, 1, 7, 300});
  int key_eighths_ = Among({0, 0, 3, 7});
  int sheets_ = Among({0, 12, 12, 200});
  int priorities_ = Among({0, 1, 3, 1000});
  int global_eighths_ = Among({0, 2, 2, 8});
  int bus_wide_eighths_ = Among({0, 2, 4, 8});
  int rarity_ = Among({0, 3, 8, 8});    // One listener in this many has each rare option,
  int idleness_ = Among({1, 2, 2, 5});  // and one in this many does anything.
  std::vector<Verb> outside_;
  std::vector<Verb> inside_;
  std::vector<Number> sent_;
  std::vector<Number> heard_;
};

}  // namespace

Program Generate(std::uint64_t seed, int size) { return Generator(seed, size).Make(); }

}  // namespace proof
