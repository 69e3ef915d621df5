// Writes each input event as it is sent.

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "eventbus/recording.h"
#include "src/replay/format.h"
#include "src/wire/layer.h"

namespace eventbus {
namespace detail {

class RecorderLayer final : public Layer {
 public:
  RecorderLayer(Bus& bus, std::string file_name, RecordWriter writer,
                const RecorderOptions& options)
      : Layer(bus, Rank::kRecorder),
        file_name_(std::move(file_name)),
        writer_(std::move(writer)),
        buffered_(options.buffered) {
    std::uint64_t index = 0;
    for (const EventType* type : options.inputs) inputs_.try_emplace(type->traits.id, index++);
  }

  bool Watches(const EventType& type) const override { return inputs_.contains(type.traits.id); }

  bool BeforeSend(const Envelope& envelope) override {
    if (!envelope.origin.by_listener) Record(envelope);
    return true;
  }

  void BeforeFlush() override {
    const auto keep = shared_from_this();
    if (flush_began_) AfterFlush();
    flush_began_ = true;
  }

  void AfterFlush() override {
    EndTick();
    Flush();
  }

  void Close() {
    if (!writer_) return;
    if (flush_began_) EndTick();
    writer_->Add({.kind = Entry::Kind::kEnd});
    Stop(writer_->Flush());
  }

  absl::Status Finish() {
    const auto keep = shared_from_this();
    Close();
    return status_;
  }

  const absl::Status& status() const { return status_; }

 private:
  struct Input {
    explicit Input(std::uint64_t position) : index(position) {}

    std::uint64_t index;
    bool reported = false;  // One report for each type: the mistake is in the game's code.
  };

  void EndTick() {
    writer_->Add({.kind = Entry::Kind::kEndOfTick});
    flush_began_ = false;
    last_taken_ = inputs_taken_ = 0;
  }

  void Record(const Envelope& envelope) {
    constexpr std::size_t kMostBuffered = 1 << 20;
    const bool ends_tick = flush_began_ && !parts().queue.flushing();
    if (ends_tick) EndTick();
    Input& input = inputs_.find(envelope.type->traits.id)->second;
    Entry entry{.type = input.index,
                .place_in_queue = PlaceInQueue(envelope),
                .peer = envelope.origin.peer,
                .skips_entities = envelope.origin.skips_entities};
    const absl::Status fault = Write(envelope, entry);
    if (fault.ok()) [[likely]] {
      if (!buffered_ || ends_tick || writer_->unflushed_bytes() > kMostBuffered) Flush();
      return;
    }
    const auto keep = shared_from_this();
    writer_->Add(
        {.kind = Entry::Kind::kGap, .type = entry.type, .place_in_queue = entry.place_in_queue});
    Flush();
    if (!attached() || std::exchange(input.reported, true)) return;
    std::string message =
        absl::StrCat(std::string(envelope.type->name), " was not recorded: ", fault.message());
    status_.Update(absl::Status(fault.code(), message));
    parts().errors.Report(Error::Code::kRecording, std::move(message));
  }

  absl::Status Write(const Envelope& envelope, Entry& entry) {
    entry.destination = {.key = KeyOf(envelope), .died = TargetDied(envelope)};
    if (!envelope.global() && !entry.destination.key && !entry.destination.died) {
      return absl::FailedPreconditionError(
          "its target has no GameId, NetId or Mask; give it one with SetKey");
    }
    if (absl::Status status = EncodeEvent(envelope, payload_); !status.ok()) return status;
    entry.payload = payload_;
    return writer_->Add(entry) ? absl::OkStatus()
                               : absl::InvalidArgumentError("it is larger than 16 MiB");
  }

  // One that means the same in another run, as an address does not.
  std::optional<Key> KeyOf(const Envelope& envelope) const {
    const std::optional<Key>& given = envelope.origin.key;
    if (given && !given->As<const void*>()) return given;
    if (!envelope.target) return std::nullopt;
    for (const Key example : {Key(GameId{}), Key(NetId{}), Key(Mask{})}) {
      if (std::optional<Key> key = core().KeyLike(envelope.target, example)) return key;
    }
    return std::nullopt;
  }

  // Inputs are left out of the count, because a replay's queue does not hold them.
  std::optional<std::uint64_t> PlaceInQueue(const Envelope& envelope) {
    const std::optional<std::uint64_t> taken = parts().queue.taken_from_batch();
    if (!taken) return std::nullopt;
    if (envelope.origin.layer == nullptr && *taken > last_taken_) ++inputs_taken_;
    last_taken_ = *taken;
    return *taken - std::min(*taken, inputs_taken_);
  }

  void Flush() {
    if (const absl::Status status = writer_->Flush(); !status.ok()) Stop(status);
  }

  void Stop(const absl::Status& written) {
    const absl::Status why = InFile(file_name_, written);
    const bool bus_is_alive = attached();
    writer_.reset();
    Detach();
    status_.Update(why);
    if (why.ok() || !bus_is_alive) return;
    parts().errors.Report(Error::Code::kRecording,
                          absl::StrCat(why.message(), "; recording has stopped"));
  }

  std::string file_name_;
  std::optional<RecordWriter> writer_;  // Empty once recording has stopped.
  bool buffered_;
  absl::flat_hash_map<std::uint64_t, Input> inputs_;
  std::string payload_;
  bool flush_began_ = false;  // Still set after a Flush that threw, whose tick has yet to be ended.
  std::uint64_t last_taken_ = 0;
  std::uint64_t inputs_taken_ = 0;
  absl::Status status_;
};

}  // namespace detail

namespace {

absl::Status CheckInputs(const RecorderOptions& options) {
  if (options.inputs.empty()) {
    return absl::InvalidArgumentError("a recorder needs `inputs`, such as Inputs<Move, Fire>()");
  }
  if (options.inputs.size() > detail::kMaxTypes) {
    return absl::InvalidArgumentError("a recorder takes at most 65,536 `inputs`");
  }
  if (std::ranges::all_of(options.inputs, detail::CanBeInput)) return absl::OkStatus();
  return absl::InvalidArgumentError("only a schema's triggers and notifications are recorded");
}

}  // namespace

absl::StatusOr<Recorder> Recorder::Create(Bus& bus, const std::filesystem::path& path,
                                          const RecorderOptions& options) {
  if (absl::Status status = CheckInputs(options); !status.ok()) return status;
  std::error_code no_size;
  if (!options.overwrite && std::filesystem::file_size(path, no_size) > 0 && !no_size) {
    return absl::AlreadyExistsError(
        absl::StrCat(detail::NameOf(path), " exists; choose another name, or set `overwrite`"));
  }
  errno = 0;
  auto file = std::make_unique<std::ofstream>(path, std::ios::binary);
  if (!*file) return detail::SystemError("create " + detail::NameOf(path));
  return Start(bus, std::move(file), detail::NameOf(path), options);
}

absl::StatusOr<Recorder> Recorder::Create(Bus& bus, std::unique_ptr<std::ostream> stream,
                                          const RecorderOptions& options) {
  if (stream == nullptr) return absl::InvalidArgumentError("the stream is null");
  if (absl::Status status = CheckInputs(options); !status.ok()) return status;
  return Start(bus, std::move(stream), "", options);
}

absl::StatusOr<Recorder> Recorder::Start(Bus& bus, std::unique_ptr<std::ostream> stream,
                                         const std::string& file_name,
                                         const RecorderOptions& options) {
  detail::Prologue prologue{.types = {}, .header = options.header};
  for (const EventType* type : options.inputs) prologue.types.emplace_back(type->name);
  detail::RecordWriter writer(std::move(stream));
  if (!writer.Start(prologue)) return absl::InvalidArgumentError("the header is past 16 MiB");
  if (absl::Status status = writer.Flush(); !status.ok()) return detail::InFile(file_name, status);
  return Recorder(
      std::make_shared<detail::RecorderLayer>(bus, file_name, std::move(writer), options));
}

Recorder::Recorder(std::shared_ptr<detail::RecorderLayer> layer) : layer_(std::move(layer)) {}

absl::Status Recorder::Finish() { return layer_->Finish(); }

absl::Status Recorder::status() const { return layer_->status(); }

}  // namespace eventbus
