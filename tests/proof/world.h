// What a random program can do to a bus and hear from it, in plain values. The reference and the
// real bus both stand behind this interface.
#ifndef EVENTBUS_TESTS_PROOF_WORLD_H_
#define EVENTBUS_TESTS_PROOF_WORLD_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace proof {

// The events of game.proto, then those that only the bus sends, then any number of named ones.
enum Type : int {
  // clang-format off
  kPing, kSay, kOrder, kClick, kPrice, kHit, kBurn, kScorch, kBlaze, kInferno,
  kBeforeDestroy,
  kHealthChanged, kKillsChanged, kTitleChanged, kXChanged, kCrewChanged, kCargoChanged,
  kUnitChanged, kPointChanged, kUnitAdded, kPointAdded, kUnitRemoved, kPointRemoved,
  kNameChanged, kAddedToRoot, kRemovedFromRoot, kAddedToParent, kRemovedFromParent,
  kAdded, kRemoved,
  kNamed,
  // clang-format on
};

constexpr bool IsBuiltIn(Type type) { return type >= kBeforeDestroy && type < kNamed; }

enum Kind : int { kUnit, kPoint, kRed, kGreen, kKinds };  // Of component.
enum Field : int { kHealth, kKills, kTitle, kX, kCrew, kCargo, kPosition, kFields };

// What key() gives where it is no number.
constexpr int kNoName = -1;
constexpr int kPositionName = -2;

// The Fields of a Unit and of its position.
struct Sheet {
  int key = 0;         // In its owner's cargo.
  int values[4] = {};  // By Field. A title is its length.
  std::vector<Sheet> crew{};
  std::vector<Sheet> cargo{};  // In order of key.
};

// Each world has its own handles, and 0 is null.
using Handle = std::uint64_t;

// Keys are numbers, which take the four kinds in turn.
constexpr int kKeyKinds = 4;
constexpr bool IsGameId(int key) { return key % kKeyKinds == 0; }

// Where an event goes, or where a listener is.
struct Target {
  enum { kGlobal, kAnywhere, kEntity, kKey } is = kGlobal;
  Handle entity = 0;
  int key = 0;
};

struct Event {
  Type type;
  int value = 0;  // Also a placement's key, and the fields of a Changed<T> as bits.
  int previous = 0;
  Handle subject = 0;  // The child, or the component's entity.
  Handle parent = 0;
};

// The sorts of callable. The last two own a Capture, and a bare one takes no context.
enum class Shape { kMethod, kBare, kMedium, kOwning, kLarge };

// Each shape of each event is slow to compile, so the rarer events have only kMethod and kOwning.
constexpr bool HasEveryShape(Type type) { return type <= kHit || type >= kNamed; }

struct Options {
  Type type;
  Target on;
  int priority = 0;
  unsigned with = 0;           // A bit for each Kind. The higher bits number a type that none has.
  std::optional<int> owner{};  // The object of the listener with this number.
  bool once = false;
  bool immediate = false;
  bool force = false;
  Shape shape = Shape::kMethod;
  std::optional<Field> collection{};  // Subscribes through this field of the Unit that it is on.
};

struct Call {
  int listener;
  Event event;
  Handle target = 0;
  Handle current = 0;
  std::optional<int> game_id{};
  bool stopped = false;
};

// What the event's type does not allow is ignored.
struct Reply {
  bool consume = false;
  bool stop = false;
  bool stop_immediately = false;
  int answer = 0;  // A collector's new value.
};

struct Outcome {
  bool consumed = false;
  bool refused = false;
  int value = 0;  // The event's, afterwards.
};

enum class Fault { kRunaway, kMisuse, kOther };

// The game's side.
class Client {
 public:
  virtual ~Client() = default;
  virtual Reply Hear(const Call& call) = 0;
  virtual void HearError(Fault fault) = 0;
  virtual void CaptureEnded(int listener) = 0;
  // The rules allow a bus more than one way to go on from here. Only the reference says so.
  virtual void LeftOpen() = 0;
};

struct CaptureEnder {
  void operator()(Client* client) const { client->CaptureEnded(listener); }
  int listener;
};
using Capture = std::unique_ptr<Client, CaptureEnder>;

struct Limits {
  bool operator==(const Limits&) const = default;
  int max_depth = 512;
  int max_cascade = 1'000'000;
};

// Each method is the bus's of that name. Listeners are numbered from 0 as they subscribe. `way`
// chooses among calls that mean the same.
class World {
 public:
  static constexpr int kQueues = 4;  // The bus's own, and then its posters'.

  virtual ~World() = default;

  virtual void Subscribe(const Options& options, Capture capture) = 0;
  virtual bool Active(int listener) = 0;
  virtual void Unsubscribe(int listener, int way) = 0;
  virtual void DetachHandle(int listener) = 0;
  virtual void SetPaused(int listener, bool paused) = 0;
  virtual int UnsubscribeAll(Type type) = 0;
  virtual int UnsubscribeOwner(int owner, Target on, std::optional<Type> type) = 0;

  virtual Outcome Send(Event event, Target target, int way) = 0;
  virtual bool Post(int queue, Event event, Target target, int way) = 0;
  virtual int Flush() = 0;
  virtual int Pending() = 0;
  virtual void ClearQueue() = 0;
  virtual void ShrinkToFit() = 0;  // Whether it is refused is not compared.

  virtual void Hold(const std::function<void()>& scope) = 0;
  virtual void ToggleHold() = 0;  // Opens or ends one that belongs to no scope.

  virtual Handle CreateEntity(Handle parent) = 0;
  virtual Handle CreateRoot() = 0;
  virtual bool IsAlive(Handle entity) = 0;
  virtual Handle Parent(Handle child) = 0;
  virtual bool SetParent(Handle child, Handle parent) = 0;
  virtual bool Destroy(Handle entity) = 0;
  virtual bool DestroyLater(Handle entity) = 0;
  virtual Handle EntityFor(int key) = 0;
  virtual Handle FindEntity(int key) = 0;
  virtual bool SetKey(Handle entity, int key) = 0;

  virtual void Add(Handle entity, Kind kind, const Sheet& sheet) = 0;
  virtual bool Has(Handle entity, Kind kind) = 0;
  virtual bool Remove(Handle entity, Kind kind) = 0;
  virtual void Set(Handle entity, Field field, int value) = 0;  // Nothing, if it has no such field.

  // These are for an entity that has a Unit. `at` is an index of the crew, or a key of the cargo.
  virtual Sheet Snapshot(Handle unit) = 0;
  virtual void Assign(Handle unit, const Sheet& sheet) = 0;
  virtual int KeyOf(Handle unit) = 0;
  virtual std::vector<Handle> Elements(Handle unit, Field field) = 0;
  virtual Handle AddElement(Handle unit, Field field, int at, const Sheet& sheet) = 0;
  virtual bool RemoveElement(Handle unit, Field field, int at) = 0;
  virtual void ClearElements(Handle unit, Field field) = 0;
  // Extracted handles are kept on a stack. One that is refused by Insert is dropped.
  virtual void Extract(Handle unit, Field field, int at) = 0;
  virtual bool Insert(Handle unit, Field field, int at) = 0;
  virtual void DropExtracted() = 0;
};

using WorldMaker = std::unique_ptr<World> (*)(Client& client, Limits limits);

std::unique_ptr<World> MakeReference(Client& client, Limits limits);
std::unique_ptr<World> MakeRealBus(Client& client, Limits limits);

}  // namespace proof

#endif  // EVENTBUS_TESTS_PROOF_WORLD_H_
