// Every operation of the bus and its local layers, with each of its allocations failing in turn.

#if defined(__cpp_exceptions)

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "eventbus/eventbus.h"
#include "tests/core/events.eventbus.h"
#include "tests/models/failing_new.h"
#include "tests/models/world.eventbus.h"

namespace eventbus {
namespace {

using namespace ::test;  // NOLINT(google-build-using-namespace)
using world::Battle;
using world::Character;
using world::Frozen;
using world::Item;
using world::Point;

constexpr const char* kLong = "a text that no string has room for";
constexpr Named kHeal("heal");

std::string Text(const Item& item) {
  std::string text = "(" + item.key() + "=" + std::to_string(item.weight());
  for (const Item& inner : item.contents()) text += Text(inner);
  return text + ")";
}

std::string Text(const Character& character) {
  std::string text = character.key() + ":" + character.title() +
                     std::to_string(character.health()) + "@" +
                     std::to_string(character.position().x());
  for (const Item& item : character.items()) text += Text(item);
  return text;
}

Character::Fields Knight(int health) {
  return {.health = health,
          .position = {.x = health},
          .items = {{.weight = 1, .contents = {{.weight = 2}}}, {.weight = health}},
          .title = kLong};
}

GameId Id(int i) { return GameId{static_cast<std::uint64_t>(i)}; }

struct World {
  void Note(int word) {
    Spared([&] { log.push_back(std::to_string(word)); });
  }
  auto Says(int word) {
    return [this, word] { Note(word); };
  }

  template <class E>
  void Listen(int word, const SubscribeOptions& options = {}) {
    bus.Subscribe<E>(options, Says(word)).Detach();
  }

  void CreateEntities(int count) {
    while (std::ssize(entities) < count) entities.push_back(bus.CreateEntity());
  }

  // Listens to the `chosen`th of the events, or else to all.
  template <class... E>
  void ListenAmong(int chosen) {
    const bool all = chosen >= static_cast<int>(sizeof...(E));
    int i = 0;
    ((all || i == chosen ? Listen<E>(i) : void(), ++i), ...);
  }

  std::string Text(Entity entity) {
    std::string text;
    for (Entity above = entity; (above = bus.Parent(above));) text += '/';
    if (const auto id = bus.KeyOf<GameId>(entity)) {
      text += "#" + std::to_string(id->value) + (bus.FindEntity(*id) == entity ? "" : " is lost");
    }
    if (const Battle* battle_here = bus.Get<Battle>(entity)) {
      for (const Character& each : battle_here->characters()) {
        text += (battle_here->characters().Find(each.key()) == &each ? " " : " lost ") + each.key();
      }
    }
    if (const Character* character = bus.Get<Character>(entity)) text += eventbus::Text(*character);
    if (bus.Has<Frozen>(entity)) text += " frozen";
    Ping::Send(bus, entity);
    for (const std::string& word : std::exchange(log, {})) text += " " + word;
    return text;
  }

  // Finds every entity, also one that was leaked.
  std::vector<Entity> Living() {
    const detail::Dispatcher& dispatcher = detail::DispatcherOf(bus);
    std::vector<Entity> all(dispatcher.entities, dispatcher.entities + dispatcher.entity_count);
    std::erase_if(all, [&](Entity entity) { return !bus.IsAlive(entity); });
    return all;
  }

  Findings Examine() {
    Findings found;
    found.state = {std::to_string(bus.pending()) + " pending",
                   std::to_string(detail::DispatcherOf(bus).core->RegisteredSchemas().size())};
    bus.Flush();
    found.heard = std::exchange(log, {});
    std::ranges::sort(found.heard);
    for (const Entity entity : Living()) found.state.push_back(Text(entity));
    std::ranges::sort(found.state);
    Ping::Send(bus);
    kHeal.Send(bus, {1, kLong});
    promise.Resolve(kLong);
    log.push_back(std::to_string(bus.UnsubscribeOwner(this)) + " owned");
    found.state.insert(found.state.end(), log.begin(), log.end());
    for (const Entity entity : Living()) {
      if (!bus.Parent(entity)) bus.Destroy(entity);
    }
    EXPECT_THAT(Living(), testing::IsEmpty());
    return found;
  }

  std::vector<std::string> log;
  Bus bus{{.max_depth = 70, .on_error = [this](const Error&) { Note(-1); }}};
  std::vector<Entity> entities;
  Battle* battle = nullptr;
  Character* alice = nullptr;
  Extracted<Character> extracted;
  Registration registration;
  Subscriptions subscriptions;
  Poster poster;
  Promise<std::string> promise;
  Task task;
};

class OutOfMemory : public testing::Test {
 protected:
  using Step = Trial<World>::Step;
  using Round = std::function<void(World&, int)>;

  void SetUp() override {
    std::optional<Bus> bus;
    if (BytesKeptBy([&] { bus.emplace(); }) == 0) {
      GTEST_SKIP() << "a DLL does not use the program's operator new";
    }
    EXPECT_FALSE(RunsOutOfMemory([] { World().Examine(); }));
  }

  // Tries each of the rounds after those before it, so that tables grow in some.
  static void TryRounds(const char* name, int rounds, const Step& prepare, const Round& act) {
    std::size_t allocations = 0;
    for (int round = 0; round < rounds; ++round) {
      SCOPED_TRACE(testing::Message() << name << ", round " << round);
      const auto catch_up = [&](World& w) {
        prepare(w);
        for (int i = 0; i < round; ++i) act(w, i);
      };
      allocations += Trial<World>(
                         catch_up, [&](World& w) { act(w, round); }, Ends::kUndoneOrWhole)
                         .FailEachAllocation();
    }
    EXPECT_GT(allocations, 0U) << name;
  }

  // The first event to wait its turn allocates, so each kind in turn is the only one that is heard.
  static void TryOnModels(const char* name, const Step& prepare, const Step& act,
                          Ends ends = Ends::kUndoneOrWhole) {
    constexpr int kKinds = 8;
    std::size_t allocations = 0;
    for (int kind = 0; kind <= kKinds; ++kind) {
      SCOPED_TRACE(testing::Message() << name << ", kind " << kind);
      const auto stage = [&](World& w) {
        w.battle = &w.bus.Add<Battle>(w.bus.CreateRoot());
        w.alice = &w.battle->characters().Add(kLong, Knight(1));
        w.CreateEntities(1);
        prepare(w);
        w.ListenAmong<ComponentAdded<Item>, ComponentRemoved<Item>, Added, Removed, RemovedFromRoot,
                      Battle::CharactersChanged, Character::Renamed, Changed<Battle>>(kind);
        w.Listen<Ping>(0, {.with = With<Item>()});
      };
      allocations += Trial<World>(stage, act, ends).FailEachAllocation();
    }
    EXPECT_GT(allocations, 0U) << name;
  }

  static void Nothing(World& /*w*/) {}
  static void ThreeEntities(World& w) { w.CreateEntities(3); }
};

TEST_F(OutOfMemory, ASubscriptionIsMadeWholeOrNotAtAll) {
  TryRounds("a bus", 1, Nothing, [](World&, int) { const Bus bus; });
  TryRounds("priorities", 20, Nothing, [](World& w, int i) { w.Listen<Ping>(i, {.priority = i}); });
  TryRounds("keys", 30, Nothing, [](World& w, int i) { w.Listen<Ping>(i, {.on = Id(i)}); });
  TryRounds("mirrors", 20, ThreeEntities, [](World& w, int i) {
    if (i == 4) Spared([&] { Ping::Send(w.bus); });
    w.Listen<Ping>(i, {.on = w.entities[i % 3], .priority = i % 4});
  });
  TryRounds(
      "far apart", 3, [](World& w) { w.CreateEntities(400); },
      [](World& w, int i) { w.Listen<Ping>(i, {.on = w.entities[399 - i * 150]}); });
  TryRounds("names", 30, Nothing, [](World& w, int i) {
    const std::string name = i % 2 == 0 ? "heal" : std::string(20 + i, 'x');
    w.subscriptions.Add(Named(name).Subscribe(w.bus, w.Says(i)));
  });
  const auto many_names = [](World& w) {
    for (int i = 0; i < 1024; ++i) Named(std::to_string(i)).Subscribe(w.bus, [] {}).Unsubscribe();
  };
  TryRounds("unused names", 1, many_names, [](World& w, int i) { w.Listen<Ping>(i); });
  TryRounds("captures", 2, Nothing, [](World& w, int i) {
    const auto boxed = [say = w.Says(i), more = std::array<char, 64>()] { say(), void(more); };
    const auto owning = [boxed, text = std::string(kLong)] { boxed(); };
    (i == 0 ? Ping::Subscribe(w.bus, boxed) : Ping::Subscribe(w.bus, owning)).Detach();
  });
  TryRounds("inside a delivery", 12, Nothing, [](World& w, int i) {
    const auto outer = Ping::Subscribe(w.bus, {.priority = 999, .once = true},
                                       [&] { w.Listen<Ping>(i, {.priority = i}); });
    Ping::Send(w.bus);
  });
  const auto freeze = [](World& w) {
    w.CreateEntities(3);
    for (const Entity entity : w.entities) w.bus.Add<Frozen>(entity), w.bus.Add<Point>(entity);
    w.bus.Remove<Point>(w.entities[1]);
  };
  TryRounds("filters", 3, freeze, [](World& w, int i) {
    w.Listen<Ping>(i, {.with = std::array{With<Frozen>(), With<Frozen, Point, Item, Battle>(),
                                          With<Point>()}[i]});
  });
  TryRounds("owners", 40, Nothing, [](World& w, int i) {
    if (i == 20) w.bus.UnsubscribeOwner<Pong>(&w.bus), w.bus.UnsubscribeOwner(&w.bus);
    if (i == 39) return void(w.bus.UnsubscribeOwner<Ping>(&w));
    w.Listen<Ping>(i, {.owner = &w});
  });
}

TEST_F(OutOfMemory, AnEntityOrKeyIsMadeWholeOrNotAtAll) {
  TryRounds("CreateEntity", 9, ThreeEntities,
            [](World& w, int) { w.bus.CreateEntity(w.entities[0]); });
  TryRounds("CreateRoot", 3, Nothing, [](World& w, int) { w.bus.CreateRoot(); });
  TryRounds("EntityFor", 30, Nothing, [](World& w, int i) { w.bus.EntityFor(Id(i)); });
  TryRounds("SetKey", 9, ThreeEntities,
            [](World& w, int i) { w.bus.SetKey(w.entities[i % 3], Id(i)); });
  TryRounds("Register", 2, Nothing, [](World& w, int i) {
    Registration made = w.bus.Register(i == 0 ? kEventsSchema : world::kWorldSchema);
    Spared([&] { w.registration = std::move(made); });
  });
}

TEST_F(OutOfMemory, APostOrWaitIsMadeWholeOrNotAtAll) {
  const auto listen = [](World& w) {
    w.CreateEntities(1);
    w.Listen<Say>(1);
    kHeal.Subscribe(w.bus, w.Says(2)).Detach();
  };
  TryRounds("Post", 3, listen, [](World& w, int) { Say::Post(w.bus, {.text = kLong}); });
  TryRounds("to a key", 1, listen, [](World& w, int) { Say::Post(w.bus, Id(1), {.text = kLong}); });
  TryRounds("by name", 2, listen,
            [](World& w, int) { kHeal.Post(w.bus, {1, std::string(200, 'x')}); });
  TryRounds("DestroyLater", 1, listen, [](World& w, int) { w.bus.DestroyLater(w.entities[0]); });
  TryRounds("Poster", 3, listen,
            [](World& w, int) { Say::Post(w.poster = w.bus.MakePoster(), {.text = kLong}); });
  TryRounds("Bind", 2, Nothing, [](World& w, int i) { w.promise.Bind(w.Says(i)).Detach(); });
  TryRounds("Task", 1, Nothing, [](World& w, int) {
    w.task = [](World& in) -> Task {
      if (co_await in.bus.Next<Ping>()) in.Note(1);
    }(w);
    w.task.Rethrow();
  });
}

TEST_F(OutOfMemory, ASendEndsAsIfAListenerHadThrown) {
  const auto listen = [](World& w) {
    for (int i = 0; i < 12; ++i) {
      w.entities.push_back(w.bus.CreateEntity(i == 0 ? Entity{} : w.entities.back()));
      w.Listen<Ping>(i, {.on = w.entities[i], .priority = i % 5});
      w.Listen<Hit>(i, {.on = w.entities[i], .immediate = i % 2 == 0});
    }
    w.Listen<Say>(20);
    kHeal.Subscribe(w.bus, [](int, std::string_view) {}).Detach();
  };
  TryRounds("global", 1, listen, [](World& w, int) { Ping::Send(w.bus); });
  TryRounds("bubbling", 1, listen, [](World& w, int) { Inferno::Send(w.bus, w.entities[11]); });
  TryRounds("misfit", 1, listen, [](World& w, int) { kHeal.Send(w.bus, {kLong, 1.5}); });
  TryRounds("Destroy", 1, listen, [](World& w, int) { w.bus.Destroy(w.entities[0]); });
  TryRounds("held", 1, listen, [](World& w, int) {
    const Hold hold(w.bus);
    Say::Send(w.bus, {.text = kLong});
    kHeal.Send(w.bus, {1, std::string(200, 'x')});
    Burn::Send(w.bus, w.entities[11]);
  });
  TryRounds("nested and unsorted", 1, listen, [](World& w, int) {
    Subscription first;
    const auto outer = Say::Subscribe(w.bus, {.once = true}, [&] {
      first = Say::Subscribe(w.bus, {.priority = kHigh}, w.Says(21));
      Say::Send(w.bus);
    });
    Say::Send(w.bus);
  });
  TryRounds("runaway", 1, Nothing, [](World& w, int) {
    const auto loop = Pong::Subscribe(w.bus, [&] { Pong::Send(w.bus); });
    Pong::Send(w.bus);
  });
}

TEST_F(OutOfMemory, AFlushLosesOnlyTheEventThatItIsAt) {
  std::size_t failures = 0;
  for (std::size_t n = 0; failures == n; ++n) {
    World w;
    w.CreateEntities(1);
    std::vector<int> heard;
    heard.reserve(8);
    const auto hear = Hit::Subscribe(w.bus, [&](const Hit& hit) { heard.push_back(hit.amount()); });
    for (int i = 0; i < 4; ++i) Burn::Post(w.bus, w.entities[0], {.hit = {.amount = i}});
    if (!ThrowsDuring({.first = n}, [&] { w.bus.Flush(); })) continue;
    ++failures;
    w.bus.Flush();
    EXPECT_THAT(heard, testing::ElementsAre(1, 2, 3));  // Only the first allocates.
  }
  EXPECT_GT(failures, 0U);
}

TEST_F(OutOfMemory, AChangeOfModelsIsMadeWholeOrNotAtAll) {
  const auto extract = [](World& w) { w.extracted = w.battle->characters().Extract(kLong); };
  const auto far_family = [](World& w) {
    w.CreateEntities(140);
    w.bus.SetParent(w.entities[139], w.entities[0]);
  };
  TryOnModels("Add", Nothing, [](World& w) { w.bus.Add<Character>(w.entities[0], Knight(2)); });
  TryOnModels("replace", Nothing, [](World& w) { w.battle->characters().Add(kLong, Knight(2)); });
  TryOnModels("Remove", Nothing, [](World& w) { w.bus.Remove<Battle>(w.battle->entity()); });
  TryOnModels("Clear", Nothing, [](World& w) { w.alice->items().Clear(); });
  TryOnModels("Destroy", Nothing, [](World& w) { w.bus.Destroy(w.battle->entity()); });
  TryOnModels("set", Nothing, [](World& w) { w.alice->set_title(std::string(30, 'x')); });
  TryOnModels("Insert", extract, [](World& w) {
    w.battle->characters().Insert(std::string(80, 'x'), std::move(w.extracted));
  });
  TryOnModels("SetParent", far_family,
              [](World& w) { w.bus.SetParent(w.entities[0], w.alice->entity()); });
  TryOnModels("held", Nothing, [](World& w) {
    const Hold hold(w.bus);
    w.battle->characters().Remove(kLong);
  });
  TryRounds(
      "a growing map", 26, [](World& w) { w.battle = &w.bus.Add<Battle>(w.bus.CreateEntity()); },
      [](World& w, int i) { w.battle->characters().Add(std::to_string(i)); });
  TryRounds("the first model", 1, far_family,
            [](World& w, int) { w.bus.Add<Item>(w.entities[139]); });
}

TEST_F(OutOfMemory, AMistakeOrASnapshotChangesNothing) {
  const auto stage = [](World& w) {
    w.alice = &w.bus.Add<Character>(w.bus.EntityFor(Id(1)), Knight(1));
    w.CreateEntities(1);
  };
  TryRounds("mistakes", 1, stage, [](World& w, int) {
    w.bus.Add<Character>(Entity{}, Knight(2));
    w.bus.Add<Character>(w.alice->entity());
    w.bus.Destroy(w.alice->position().entity());
    w.bus.SetKey(w.entities[0], Id(1));
    w.alice->items()[9].set_weight(1);
  });
  TryRounds("Snapshot", 1, stage, [](World& w, int) { w.alice->Snapshot(); });
}

TEST_F(OutOfMemory, ShrinkToFitChangesNothingElse) {
  const auto burst = [](World& w) {
    w.CreateEntities(140);
    for (int i = 1; i < 140; ++i) {
      w.bus.SetKey(w.entities[i], Id(i));
      w.Listen<Ping>(i, {.on = w.entities[i], .owner = &w});
      w.Listen<Ping>(i, {.on = w.entities[0]});
      if (i % 30 != 0) w.bus.Destroy(w.entities[i]);
    }
    w.battle = &w.bus.Add<Battle>(w.entities[0], {.characters = {{kLong, Knight(1)}}});
    Say::Post(w.bus, {.text = kLong});
  };
  TryRounds("ShrinkToFit", 1, burst, [](World& w, int) { w.bus.ShrinkToFit(); });
}

TEST_F(OutOfMemory, AnAssignCanBeRepeated) {
  const auto assign = [](World& w) {
    Character::Fields fields = Knight(3);
    fields.title = "sir";
    fields.items[0].contents.clear();
    fields.items.push_back({.weight = 4});
    w.alice->Assign(std::move(fields));
  };
  TryOnModels("Assign", Nothing, assign, Ends::kResumable);
}

TEST_F(OutOfMemory, ARegistrationStillEnds) {
  TryOnModels(
      "Unregister", [](World& w) { w.registration = w.bus.Register(world::kWorldSchema); },
      [](World& w) { w.registration.Unregister(); }, Ends::kWhole);
}

}  // namespace
}  // namespace eventbus

#endif  // defined(__cpp_exceptions)
