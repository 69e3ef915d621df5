// Sends a recording's events again, each at the point of its tick where it was first sent.

#include <cerrno>
#include <fstream>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "eventbus/recording.h"
#include "src/replay/format.h"
#include "src/wire/layer.h"

namespace eventbus {
namespace detail {
namespace {

// Null unless a schema that is registered has it as a trigger or a notification.
const EventType* FindInput(const Registry& registry, const std::string& name) {
  const EventType* type = registry.Find(name);
  return CanBeInput(type) ? type : nullptr;
}

absl::Status Unregistered(const std::string& name) {
  return absl::FailedPreconditionError(
      absl::StrCat("the recording has ", Printable(name),
                   ", which this game does not know as an input: another game or version made it, "
                   "or its schema is not registered"));
}

}  // namespace

class PlayerLayer final : public Layer {
 public:
  PlayerLayer(Bus& bus, std::string file_name, RecordReader reader, Prologue prologue)
      : Layer(bus, Rank::kPlayer),
        file_name_(std::move(file_name)),
        reader_(std::move(reader)),
        prologue_(std::move(prologue)),
        next_(reader_.Next()) {
    for (const std::string& name : prologue_.types) ids_.insert(IdOf(name));
  }

  bool Watches(const EventType& type) const override { return ids_.contains(type.traits.id); }

  bool BeforeSend(const Envelope& envelope) override {
    if (envelope.origin.by_listener || envelope.origin.layer == this) return true;
    ++live_inputs_dropped_;
    return false;
  }

  bool PlayTick() {
    const auto keep = shared_from_this();
    if (!attached()) return false;
    if (flush_began_ && !parts().queue.flushing()) EndTick();
    while (attached() && NextIsEvent() && !next_->place_in_queue) SendNext();
    // The tick of a crash has no end, and perhaps no input, but is the one that matters.
    if (!absl::IsOutOfRange(next_.status()) || std::exchange(last_tick_began_, true)) StopIfAtEnd();
    return attached();
  }

  // Takes the queue's records one at a time, to put each input back between the same two.
  void BeforeFlush() override {
    const auto keep = shared_from_this();
    Queue& queue = parts().queue;
    if (flush_began_) EndTick();
    flush_began_ = true;
    live_inputs_dropped_ = 0;
    while (attached() && NextIsEvent()) {
      const bool early =
          *queue.taken_from_batch() < next_->place_in_queue.value_or(0) + live_inputs_dropped_;
      if (!early || !queue.DeliverNext()) SendNext();
    }
  }

  void AfterFlush() override { EndTick(); }

  void Close() { Detach(); }

  absl::Status Finish() {
    const auto keep = shared_from_this();
    StopIfAtEnd();
    Detach();
    return status_;
  }

  const std::string& header() const { return prologue_.header; }
  std::uint64_t tick() const { return tick_; }
  const absl::Status& status() const { return status_; }

 private:
  bool NextIsEvent() const { return next_.ok() && next_->has_event(); }

  void EndTick() {
    flush_began_ = false;
    if (!next_.ok() || next_->kind != Entry::Kind::kEndOfTick) return StopIfAtEnd();
    ++tick_;
    next_ = reader_.Next();
  }

  // Moves on before the listeners run, in case one throws or plays a tick itself.
  void SendNext() {
    const Entry entry = *next_;
    payload_ = entry.payload;
    next_ = reader_.Next();
    const std::string& name = prologue_.types[entry.type];
    const EventType* type = FindInput(parts().registry, name);
    absl::Status fault;
    if (entry.kind == Entry::Kind::kGap) {
      fault = absl::FailedPreconditionError(absl::StrCat("a ", name, " could not be recorded"));
    } else if (type == nullptr) {
      fault = Unregistered(name);
    } else {
      fault = Bring(*type, payload_, entry.destination,
                    {.peer = entry.peer,
                     .skips_entities = entry.skips_entities,
                     .source = Source::kRecording});
    }
    if (fault.ok() || !attached()) return;
    Fail({fault.code(),
          absl::StrCat("from tick ", tick_, " the replay may differ: ", fault.message())});
  }

  void StopIfAtEnd() {
    if (!attached() || (next_.ok() && next_->kind != Entry::Kind::kEnd)) return;
    Detach();
    if (!next_.ok()) Fail(next_.status());
  }

  // The bus is alive, though this layer may just have left it.
  void Fail(const absl::Status& fault) {
    const absl::Status named = InFile(file_name_, fault);
    status_.Update(named);
    parts().errors.Report(Error::Code::kRecording, std::string(named.message()));
  }

  std::string file_name_;
  RecordReader reader_;
  Prologue prologue_;
  absl::StatusOr<Entry> next_;
  absl::flat_hash_set<std::uint64_t> ids_;
  std::string payload_;
  std::uint64_t tick_ = 0;
  std::uint64_t live_inputs_dropped_ = 0;  // Since this flush began.
  bool flush_began_ = false;  // Still set after a Flush that threw, whose tick has yet to be ended.
  bool last_tick_began_ = false;  // Of a file that is cut short.
  absl::Status status_;
};

}  // namespace detail

absl::StatusOr<Player> Player::Open(Bus& bus, const std::filesystem::path& path) {
  errno = 0;
  auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
  if (!*file) return detail::SystemError("open " + detail::NameOf(path));
  return Start(bus, std::move(file), detail::NameOf(path));
}

absl::StatusOr<Player> Player::Open(Bus& bus, std::unique_ptr<std::istream> stream) {
  if (stream == nullptr) return absl::InvalidArgumentError("the stream is null");
  return Start(bus, std::move(stream), "");
}

absl::StatusOr<Player> Player::Start(Bus& bus, std::unique_ptr<std::istream> stream,
                                     const std::string& file_name) {
  detail::RecordReader reader(std::move(stream));
  absl::StatusOr<detail::Prologue> prologue = reader.Start();
  if (!prologue.ok()) return detail::InFile(file_name, prologue.status());
  const detail::Registry& registry = detail::PartsOf(*detail::DispatcherOf(bus).core).registry;
  for (const std::string& name : prologue->types) {
    if (detail::FindInput(registry, name) == nullptr) {
      return detail::InFile(file_name, detail::Unregistered(name));
    }
  }
  return Player(std::make_shared<detail::PlayerLayer>(bus, file_name, std::move(reader),
                                                      *std::move(prologue)));
}

Player::Player(std::shared_ptr<detail::PlayerLayer> layer) : layer_(std::move(layer)) {}

const std::string& Player::header() const { return layer_->header(); }

bool Player::PlayTick() { return layer_->PlayTick(); }

absl::Status Player::Finish() { return layer_->Finish(); }

std::uint64_t Player::tick() const { return layer_->tick(); }

absl::Status Player::status() const { return layer_->status(); }

}  // namespace eventbus
