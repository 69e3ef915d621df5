// The bytes of a recording, as docs/recording.md describes them. Every later release must read what
// this writes: a change takes a new version, and keeps the reader of the old one.
#ifndef EVENTBUS_SRC_REPLAY_FORMAT_H_
#define EVENTBUS_SRC_REPLAY_FORMAT_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <istream>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "eventbus/peer.h"
#include "src/wire/layer.h"

namespace eventbus::detail {

constexpr std::size_t kMaxRecordBytes = (std::size_t{1} << 24) - 1;
// A name takes far more memory than its two bytes in a file.
constexpr std::size_t kMaxTypes = 65'536;

// The first record.
struct Prologue {
  std::vector<std::string> types;  // Full names.
  std::string header;
};

// Any later one.
struct Entry {
  enum class Kind : std::uint8_t {
    kEvent = 2,
    kGap = 3,  // An event that could not be recorded.
    kEndOfTick = 4,
    kEnd = 5,
  };

  bool has_event() const { return kind == Kind::kEvent || kind == Kind::kGap; }

  Kind kind = Kind::kEvent;

  // Of an event or a gap:
  std::uint64_t type = 0;  // An index into Prologue::types.
  // If it came inside a Flush, how many of the queue's other records had been delivered.
  std::optional<std::uint64_t> place_in_queue{};
  Destination destination{};  // The key is never an address.
  std::optional<Peer> peer{};
  bool skips_entities = false;
  std::string_view payload{};
};

class RecordWriter {
 public:
  explicit RecordWriter(std::unique_ptr<std::ostream> stream) : stream_(std::move(stream)) {}

  // These are false, and add nothing, if the record would pass kMaxRecordBytes.
  bool Start(const Prologue& prologue);
  bool Add(const Entry& entry);

  // Hands what has been added to the operating system.
  absl::Status Flush();
  std::size_t unflushed_bytes() const { return pending_.size(); }

 private:
  std::size_t BeginRecord(std::uint8_t kind);
  bool EndRecord(std::size_t start);

  std::unique_ptr<std::ostream> stream_;
  std::string pending_;
  std::uint32_t checksum_ = 0;
};

// Holds one record at a time.
class RecordReader {
 public:
  explicit RecordReader(std::unique_ptr<std::istream> stream) : stream_(std::move(stream)) {}

  absl::StatusOr<Prologue> Start();

  // OutOfRange if the file is cut short, and DataLoss if it is damaged. The payload is valid until
  // the next call.
  absl::StatusOr<Entry> Next();

 private:
  absl::StatusOr<std::string_view> NextBody();
  bool Read(std::size_t count);  // Into `bytes_`.
  absl::Status CutShort() const;
  absl::Status Damaged(const char* what) const;

  std::unique_ptr<std::istream> stream_;
  std::string bytes_;
  std::uint64_t offset_ = 0;
  std::uint64_t record_offset_ = 0;
  std::size_t type_count_ = 0;
  std::uint32_t checksum_ = 0;
};

// "cannot <action>", with the operating system's reason if it left one in `errno`.
absl::Status SystemError(const std::string& action);

// In UTF-8, for messages.
inline std::string NameOf(const std::filesystem::path& path) {
  const std::u8string name = path.u8string();
  return {name.begin(), name.end()};
}

// `status`, with the name of its file in front. A stream's is empty.
inline absl::Status InFile(const std::string& name, const absl::Status& status) {
  if (status.ok() || name.empty()) return status;
  return {status.code(), name + ": " + std::string(status.message())};
}

inline bool CanBeInput(const EventType* type) {
  return type != nullptr && type->fields != nullptr && type->traits.kind != Kind::kCollector;
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_REPLAY_FORMAT_H_
