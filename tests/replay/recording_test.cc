// A recording repeats a game exactly, and says so when it cannot.

#include "eventbus/recording.h"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "eventbus/memory_network.h"
#include "eventbus/relay.h"
#include "tests/bus_test.h"
#include "tests/replay/inputs.eventbus.h"

namespace eventbus {
namespace {

using replay::Effect;
using replay::Order;
using replay::Press;
using testing::HasSubstr;

std::filesystem::path TemporaryPath() {
  return testing::TempDir() + absl::StrCat("eventbus-", std::random_device()(), ".evb");
}

// Keeps what has been flushed, as a disk does, and fills up.
class Disk : public std::stringbuf {
 public:
  std::unique_ptr<std::ostream> Open() { return std::make_unique<std::ostream>(this); }

  std::string saved;
  std::size_t capacity = std::string::npos;

 private:
  int sync() override {
    saved = str().substr(0, capacity);
    if (str().size() <= capacity) return 0;
    errno = ENOSPC;
    return -1;
  }
};

// A deterministic game, whose history is all that its listeners can know.
struct Game {
  explicit Game(BusOptions options) : bus(std::move(options)) {
    for (const Key key : {Key(GameId{1}), Key(NetId{2}), Key(Mask{-3})}) {
      const auto on_entity = [this] { history += "* "; };
      Press::Subscribe(bus, {.on = bus.EntityFor(key)}, on_entity).Detach();
      Order::Subscribe(bus, {.on = key}, on_entity).Detach();
    }
    Press::Subscribe(bus, [this](const Press& press, auto& context) {
      Write(absl::StrCat("press", press.text(), press.other() ? "+other" : ""), press, context);
      if (press.value() % 10 == 5) Effect::Post(bus, {.value = press.value()});
      if (press.value() % 10 == 6) Press::Post(bus, {.value = press.value() + 1});
    }).Detach();
    Order::Subscribe(bus, [this](const Order& e, auto& c) { Write("order", e, c); }).Detach();
    Effect::Subscribe(bus, [this](const Effect& e, auto& c) { Write("effect", e, c); }).Detach();
  }

  template <class E>
  void Write(const std::string& name, const E& event, const Context<E>& context) {
    absl::StrAppend(&history, name, event.value());
    if (context.target()) history += bus.IsAlive(context.target()) ? "@" : "@dead";
    if (const auto id = context.template key<GameId>()) absl::StrAppend(&history, "g", id->value);
    if (const auto id = context.template key<NetId>()) absl::StrAppend(&history, "n", id->value);
    if (const auto id = context.template key<Mask>()) absl::StrAppend(&history, "m", id->value);
    if (context.peer()) absl::StrAppend(&history, "<", context.peer()->value);
    history += " ";
  }

  void EndTick() {
    Effect::Post(bus, {.value = ticks++});
    bus.Flush();
    history += "| ";
  }

  std::string history;
  int ticks = 0;
  Bus bus;
  Registration schema = bus.Register(replay::kInputsSchema);
};

class Recording : public BusTest {
 protected:
  static RecorderOptions Options() {
    return {.inputs = Inputs<Press, Order>(), .header = "seed 7"};
  }

  Recorder Record(const RecorderOptions& options = Options()) {
    return *Recorder::Create(live.bus, disk.Open(), options);
  }

  static absl::StatusOr<Player> Open(Game& game, const std::string& bytes) {
    return Player::Open(game.bus, std::make_unique<std::istringstream>(bytes));
  }

  // Gives the history, and leaves the outcome in `status`.
  std::string Replay(const std::string& bytes) {
    Game game(Collecting({}));
    absl::StatusOr<Player> player = Open(game, bytes);
    while (player.ok() && player->PlayTick()) game.EndTick();
    status = player.ok() ? player->status() : player.status();
    return game.history;
  }

  // Uses every part of the format.
  std::string RecordEverything() {
    Recorder recorder = Record();
    MemoryNetwork network;
    const RelayServer server(live.bus, network.Listen());
    Bus remote;
    const RelayClient client(remote, network.Connect());
    Order::Send(remote, {.value = 9});
    Press::Send(live.bus, {.value = 5, .text = "\xc3\xa9", .other = live.bus.FindEntity(NetId{2})});
    Press::Send(live.bus, live.bus.FindEntity(GameId{1}), {.value = 1});
    Press::Post(live.bus, NetId{2}, {.value = 6});
    remote.Flush();
    live.EndTick();
    remote.Flush();
    Press::Post(live.bus, Mask{-3}, {.value = 3});
    const Entity doomed = live.bus.CreateEntity();
    Press::Post(live.bus, doomed, {.value = 4});
    live.bus.Destroy(doomed);
    live.EndTick();
    live.EndTick();
    Press::Send(live.bus, GameId{300}, {.value = -8});
    EXPECT_TRUE(recorder.Finish().ok());
    return disk.saved;
  }

  static constexpr char kEverything[] =
      "* * * press\xc3\xa9+other5 * press1@g1 effect5 * press6@n2 effect0 | "
      "order9<1 * * * press7 * press3@m-3 press4@dead effect1 | effect2 | press-8g300 ";

  Disk disk;
  Game live{Collecting({})};
  absl::Status status;
};

TEST_F(Recording, AGameRepeatsItselfExactly) {
  const std::string bytes = RecordEverything();
  EXPECT_EQ(Replay(bytes), live.history);
  EXPECT_TRUE(status.ok());
}

TEST_F(Recording, Version1StillPlays) {
  Game game(Collecting({}));
  Player player = *Player::Open(game.bus, "version1.evb");
  EXPECT_EQ(player.header(), "seed 7");
  while (player.PlayTick()) game.EndTick();
  EXPECT_EQ(game.history, kEverything);
  EXPECT_EQ(player.tick(), 3U);
  EXPECT_TRUE(player.status().ok());
}

TEST_F(Recording, TheRecorderWritesVersion1) {
  std::ostringstream file;
  file << std::ifstream("version1.evb", std::ios::binary).rdbuf();
  EXPECT_EQ(RecordEverything(), file.str());
}

TEST_F(Recording, InputKeepsItsPlaceAmongEverythingElseInTheQueue) {
  Recorder recorder = Record();
  Poster poster = live.bus.MakePoster();
  std::mt19937 random(5);  // NOLINT(*-msc32-c,*-msc51-cpp): a failure must repeat.
  for (int tick = 0; tick < 200; ++tick) {
    for (auto left = random() % 6; left > 0; --left) {
      const Press press({.value = static_cast<int>(random() % 4 + 4)});
      const auto way = random() % 3;
      if (way == 0) live.bus.Send(press);
      if (way == 1) live.bus.Post(press);
      if (way == 2) poster.Post(press);
    }
    live.EndTick();
  }
  ASSERT_TRUE(recorder.Finish().ok());

  Game game(Collecting({}));
  Player player = *Open(game, disk.saved);
  while (player.PlayTick()) {
    if (random() % 2 == 0) Press::Send(game.bus, {.value = 99});  // Live input changes nothing.
    if (random() % 2 == 0) Press::Post(game.bus, {.value = 99});
    game.EndTick();
  }
  EXPECT_EQ(game.history, live.history);
}

TEST_F(Recording, ADeadEntityInAFieldIsPlayedAsDeadAndNotAsNull) {
  Recorder recorder = Record();
  const Entity victim = live.bus.EntityFor(NetId{9});
  Press::Post(live.bus, {.other = victim});
  Press::Post(live.bus, {.other = Entity{}});
  live.bus.Destroy(victim);
  live.EndTick();
  ASSERT_TRUE(recorder.Finish().ok());

  Game game(Collecting({}));
  game.bus.EntityFor(NetId{9});
  const Subscription check = Press::Subscribe(game.bus, [&](const Press& press) {
    Note(!press.other() ? "null" : game.bus.IsAlive(press.other()) ? "alive" : "dead");
  });
  Player player = *Open(game, disk.saved);
  while (player.PlayTick()) game.EndTick();
  EXPECT_EQ(Heard(), "dead null");
  EXPECT_EQ(game.history, live.history);
}

TEST_F(Recording, LiveInputIsHeardAgainAfterTheEnd) {
  ASSERT_TRUE(Record().Finish().ok());
  Game game(Collecting({}));
  Player player = *Open(game, disk.saved);
  Order::Send(game.bus, GameId{9}, {.value = 1});
  EXPECT_FALSE(player.PlayTick());
  Order::Send(game.bus, GameId{9}, {.value = 2});
  EXPECT_EQ(game.history, "order2g9 ");
}

TEST_F(Recording, TheInputThatKillsTheProcessIsInTheFile) {
  const Recorder recorder = Record();
  std::string at_the_crash;
  const Subscription crash = Press::Subscribe(live.bus, [&] { at_the_crash = disk.saved; });
  live.EndTick();
  Press::Send(live.bus, GameId{9}, {.value = 5});
  EXPECT_EQ(Replay(at_the_crash), "effect0 | press5g9 effect5 effect1 | ");
  ExpectOneError("cut short");
}

TEST_F(Recording, TheTickThatKillsTheProcessIsPlayedThoughItHadNoInput) {
  const Recorder recorder = Record();
  live.EndTick();
  EXPECT_EQ(Replay(disk.saved), "effect0 | effect1 | ");
  ExpectOneError("cut short");
}

#ifdef __cpp_exceptions
TEST_F(Recording, AFlushThatThrowsEndsItsTick) {
  const auto throw_on_effect5 = [](Game& game) {
    return Effect::Subscribe(game.bus, [](const Effect& effect) {
      if (effect.value() == 5) throw std::runtime_error("five");
    });
  };
  const auto end_tick = [](Game& game) {
    try {
      game.EndTick();
    } catch (const std::runtime_error&) {
      game.history += "threw | ";
    }
  };
  Recorder recorder = Record();
  const Subscription live_bug = throw_on_effect5(live);
  // After a throw come a direct input, a posted one, and the end of the recording.
  for (const int value : {5, 5, 1, 5}) {
    if (value == 5) Press::Send(live.bus, GameId{9}, {.value = value});
    if (value == 1) Press::Post(live.bus, GameId{9}, {.value = value});
    end_tick(live);
  }
  ASSERT_TRUE(recorder.Finish().ok());

  Game game(Collecting({}));
  const Subscription replayed_bug = throw_on_effect5(game);
  Player player = *Open(game, disk.saved);
  while (player.PlayTick()) end_tick(game);
  EXPECT_THAT(live.history, testing::EndsWith("effect5 threw | "));
  EXPECT_EQ(game.history, live.history);
  EXPECT_EQ(player.tick(), 4U);
}

TEST_F(Recording, ABufferedRecorderWritesThoughEveryFlushThrows) {
  const Recorder recorder = Record({.inputs = Inputs<Press>(), .buffered = true});
  const Subscription bug = Effect::Subscribe(live.bus, [] { throw std::runtime_error("always"); });
  Press::Send(live.bus, GameId{9}, {.value = 1});
  for (int i = 0; i < 2; ++i) EXPECT_THROW(live.EndTick(), std::runtime_error);
  EXPECT_THAT(Replay(disk.saved), testing::StartsWith("press1g9 "));
  ExpectOneError("cut short");
}
#endif

TEST_F(Recording, AnInputThatOnLeaveSendsKeepsItsPlace) {
  Recorder recorder = Record();
  MemoryNetwork network;
  const auto on_leave = [&](Peer, const absl::Status&) { Press::Send(live.bus, GameId{9}); };
  RelayServer server(live.bus, network.Listen(), {.on_leave = on_leave});
  Bus remote;
  const RelayClient client(remote, network.Connect());
  remote.Flush();
  const Subscription kick = Effect::Subscribe(live.bus, [&] { server.Kick(Peer{1}, "idle"); });
  live.EndTick();
  live.EndTick();
  ASSERT_TRUE(recorder.Finish().ok());
  EXPECT_THAT(live.history, HasSubstr("press0g9"));
  EXPECT_EQ(Replay(disk.saved), live.history);
}

TEST_F(Recording, ABufferedRecorderWritesOnceATick) {
  const Recorder recorder = Record({.inputs = Inputs<Press>(), .buffered = true});
  const std::string empty = disk.saved;
  Press::Send(live.bus);
  EXPECT_EQ(disk.saved, empty);
  live.EndTick();
  EXPECT_EQ(Replay(disk.saved), live.history + "effect1 | ");
  ExpectOneError("cut short");
}

TEST_F(Recording, AFileCutAnywherePlaysItsWholeRecordsAndSaysSo) {
  const std::string bytes = RecordEverything();
  std::size_t events = 0;
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    const std::string history = Replay(bytes.substr(0, size));
    EXPECT_TRUE(absl::IsOutOfRange(status)) << size;
    EXPECT_GE(history.size(), std::exchange(events, history.size()));
  }
  EXPECT_THAT(Replay(bytes.substr(0, bytes.size() - 1)), testing::StartsWith(kEverything));
  EXPECT_THAT(Errors(), testing::Each(HasSubstr("the recording is cut short")));
}

TEST_F(Recording, DamageToAnyByteIsFound) {
  const std::string bytes = RecordEverything();
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string damaged = bytes;
    damaged[at] = static_cast<char>(damaged[at] ^ 1 << at % 8);
    Replay(damaged);
    if (at < 8) {
      EXPECT_EQ(status.message(), "the file is not an eventbus recording");
    } else {
      EXPECT_THAT(status.ToString(), at < 12 ? HasSubstr("version") : HasSubstr("is damaged"));
    }
  }
  Errors();
}

TEST_F(Recording, AMissingRecordIsFound) {
  Recorder recorder = Record();
  const std::size_t start = disk.saved.size();
  live.EndTick();
  const std::size_t end = disk.saved.size();
  ASSERT_TRUE(recorder.Finish().ok());
  Replay(disk.saved.erase(start, end - start));
  ExpectOneError("a checksum is wrong");
}

TEST_F(Recording, AFileThatCannotBePlayedIsRefusedWithItsReason) {
  std::string newer = RecordEverything();
  newer[8] = 2;
  EXPECT_THAT(Open(live, newer).status().ToString(),
              HasSubstr("format version 2, and needs a newer eventbus"));
  EXPECT_THAT(Open(live, "{}").status().ToString(), HasSubstr("not an eventbus recording"));
  EXPECT_THAT(Player::Open(bus, "absent.evb").status().ToString(), HasSubstr("open absent.evb"));
  EXPECT_THAT(
      Player::Open(bus, std::make_unique<std::istringstream>(disk.saved)).status().ToString(),
      HasSubstr("has replay.Press, which this game does not know as an input"));
}

TEST_F(Recording, AListOfTypesPastTheLimitIsRefusedBeforeItIsRead) {
  RecorderOptions options{.inputs = std::vector(65'537, &Press::kType)};
  EXPECT_THAT(Recorder::Create(live.bus, disk.Open(), options).status().ToString(),
              HasSubstr("at most 65,536"));
  options.inputs.pop_back();
  ASSERT_TRUE(Record(options).Finish().ok());
  EXPECT_TRUE(Open(live, disk.saved).ok());
  // A whole record, with its checksum, that announces 65,537 names.
  const std::string_view record("\x04\0\0\xa1\x01\x81\x80\x04\x9c\x95\xe1\x45", 12);
  EXPECT_THAT(Open(live, disk.saved.substr(0, 12).append(record)).status().ToString(),
              HasSubstr("it lists more than 65,536 types"));
}

TEST_F(Recording, AFullDiskIsReportedOnceAndTheGameGoesOn) {
  disk.capacity = 100;
  Recorder recorder = Record();
  for (int i = 0; i < 20; ++i) Order::Send(live.bus, GameId{9});
  live.EndTick();
  ExpectOneError("No space left on device");
  EXPECT_TRUE(absl::IsResourceExhausted(recorder.Finish()));
  EXPECT_THAT(live.history, testing::EndsWith("order0g9 effect0 | "));
  EXPECT_THAT(Replay(disk.saved), testing::StartsWith("order0g9 order0g9 "));
  ExpectOneError("cut short");
}

TEST_F(Recording, AnEventThatCannotBeRecordedIsReportedThenAndInTheReplay) {
  Recorder recorder = Record();
  Order::Send(live.bus, live.bus.CreateEntity());
  ExpectOneError("replay.Order was not recorded: its target has no GameId, NetId or Mask");
  Press::Send(live.bus, {.text = "\xff"});
  ExpectOneError("is not UTF-8");
  Order::Send(live.bus, GameId{9});
  EXPECT_FALSE(recorder.Finish().ok());
  EXPECT_EQ(Replay(disk.saved), "order0g9 ");
  EXPECT_THAT(Errors(), testing::ElementsAre(HasSubstr("may differ: a replay.Order could not be"),
                                             HasSubstr("replay.Press")));
}

TEST_F(Recording, AFileOnDiskPlays) {
  const std::filesystem::path path = TemporaryPath();
  absl::StatusOr<eventbus::Recorder> recorder = eventbus::Recorder::Create(
      live.bus, path, {.inputs = eventbus::Inputs<Press, Order>(), .header = "seed 7"});
  Press::Post(live.bus, GameId{1}, {.value = 5});
  live.EndTick();
  ASSERT_TRUE(recorder->Finish().ok());
  {
    Game game(Collecting({}));
    absl::StatusOr<eventbus::Player> player = eventbus::Player::Open(game.bus, path);
    ASSERT_TRUE(player.ok());
    while (player->PlayTick()) game.EndTick();  // Updates the world, and calls Flush.
    EXPECT_EQ(game.history, "* press5@g1 effect0 | ");
  }
  std::filesystem::remove(path);
}

TEST_F(Recording, FinishFindsACutAfterTheLastTickAndNamesTheFile) {
  const std::filesystem::path path = TemporaryPath();
  Recorder recorder = *Recorder::Create(live.bus, path, Options());
  live.EndTick();
  live.EndTick();
  ASSERT_TRUE(recorder.Finish().ok());
  const auto finish_after = [&](int ticks) {
    Game game(Collecting({}));
    Player player = *Player::Open(game.bus, path);
    while (game.ticks < ticks && player.PlayTick()) game.EndTick();
    const absl::Status result = player.Finish();
    EXPECT_EQ(player.Finish(), result);
    EXPECT_FALSE(player.PlayTick());
    return result;
  };
  EXPECT_TRUE(finish_after(2).ok());
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 1);
  EXPECT_TRUE(finish_after(1).ok());
  EXPECT_TRUE(absl::IsOutOfRange(finish_after(2)));
  ExpectOneError(path.string() + ": the recording is cut short");
  std::filesystem::remove(path);
}

TEST_F(Recording, AnEarlierFileIsKeptUnlessOverwriteIsSet) {
  const std::filesystem::path path = TemporaryPath();
  ASSERT_TRUE(Recorder::Create(live.bus, path, Options()).ok());
  EXPECT_TRUE(absl::IsAlreadyExists(Recorder::Create(live.bus, path, Options()).status()));
  EXPECT_TRUE(Recorder::Create(live.bus, path,
                               {.inputs = Inputs<Press>(), .header = "2", .overwrite = true})
                  .ok());
  EXPECT_EQ(Player::Open(live.bus, path)->header(), "2");
  std::filesystem::remove(path);
}

TEST_F(Recording, PlayingReadsOnlyOneRecordAhead) {
  Recorder recorder = Record();
  const std::size_t start = disk.saved.size();
  for (int i = 0; i < 100; ++i) live.EndTick();
  ASSERT_TRUE(recorder.Finish().ok());
  auto stream = std::make_unique<std::istringstream>(disk.saved);
  std::istream& file = *stream;
  const Player player = *Player::Open(live.bus, std::move(stream));
  live.EndTick();
  EXPECT_EQ(static_cast<std::size_t>(file.tellg()), start + 2 * 9);
}

TEST_F(Recording, AListenerMayDestroyTheRecorderAndItsTickIsPlayed) {
  std::optional<Recorder> recorder = Record();
  const Subscription quit = Effect::Subscribe(live.bus, [&] { recorder.reset(); });
  Press::Send(live.bus, GameId{9}, {.value = 5});
  live.EndTick();
  EXPECT_EQ(Replay(disk.saved), live.history);
  EXPECT_TRUE(status.ok());
}

TEST_F(Recording, ARecorderAndAPlayerMayOutliveTheirBus) {
  auto brief = std::make_unique<Game>(Collecting({}));
  Recorder recorder = *Recorder::Create(brief->bus, disk.Open(), Options());
  Player player = *Open(*brief, disk.saved);
  brief.reset();
  EXPECT_FALSE(player.PlayTick());
  EXPECT_TRUE(recorder.Finish().ok());
}

TEST_F(Recording, ARecorderMayEndWhileItsBusIsEnding) {
  auto brief = std::make_unique<Game>(Collecting({}));
  std::optional<Recorder> recorder = *Recorder::Create(brief->bus, disk.Open(), Options());
  std::string saved_at_its_end;
  std::shared_ptr<Bus> capture(&brief->bus, [&](Bus* ending) {
    recorder.reset();
    saved_at_its_end = disk.saved;
    Press::Send(*ending, {.value = 1});
  });
  Effect::Subscribe(brief->bus, [capture = std::move(capture)] {}).Detach();
  brief.reset();
  EXPECT_FALSE(recorder.has_value());
  EXPECT_EQ(disk.saved, saved_at_its_end);
}

TEST_F(Recording, ANullStreamIsRefused) {
  Bus any;
  const absl::Status refusal = absl::InvalidArgumentError("the stream is null");
  EXPECT_EQ(Recorder::Create(any, std::unique_ptr<std::ostream>(), {}).status(), refusal);
  EXPECT_EQ(Player::Open(any, std::unique_ptr<std::istream>()).status(), refusal);
}

TEST_F(Recording, AListenerMayDestroyThePlayer) {
  const std::string bytes = RecordEverything();
  Game game(Collecting({}));
  std::optional<Player> player = *Open(game, bytes);
  const Subscription quit = Press::Subscribe(game.bus, {.on = NetId{2}}, [&](const Press& press) {
    if (press.value() == 6) player.reset();
  });
  player->PlayTick();
  game.EndTick();
  game.EndTick();
  EXPECT_THAT(game.history, testing::EndsWith("effect0 | * * * press7 effect1 | "));
}

}  // namespace
}  // namespace eventbus
