#include "src/replay/format.h"

#include <zlib.h>

#include <algorithm>
#include <cerrno>

#include "absl/strings/str_cat.h"
#include "src/wire/bytes.h"

namespace eventbus::detail {
namespace {

// Like PNG's, it does not survive a copy that treats the file as text.
constexpr std::string_view kMagic = "\x89\x45VB\r\n\x1a\n";
constexpr std::uint32_t kVersion = 1;
constexpr std::uint8_t kPrologue = 1;

constexpr std::size_t kWordBytes = sizeof(std::uint32_t);

// An entry's flags. The lowest two bits are the kind of its key.
enum KeyKind : unsigned { kNoKey, kGameId, kNetId, kMask };
constexpr unsigned kKeyBits = 3;
constexpr unsigned kInFlush = 1 << 2;
constexpr unsigned kHasPeer = 1 << 3;
constexpr unsigned kSkipsEntities = 1 << 4;
constexpr unsigned kTargetDied = 1 << 5;
constexpr unsigned kAllFlags = (1 << 6) - 1;

// Three bytes of size and one that checks them, so that a damaged size is not taken for a file that
// was cut short.
std::uint32_t SizeWord(std::uint32_t size) {
  return size | (0xa5 ^ size ^ size >> 8 ^ size >> 16) << 24;
}

// Each checksum goes on from the last, so a record that is missing or out of order shows too.
std::uint32_t Checksum(std::uint32_t previous, std::string_view body) {
  return static_cast<std::uint32_t>(
      crc32(previous, reinterpret_cast<const Bytef*>(body.data()), static_cast<uInt>(body.size())));
}

void AppendWord(std::string& out, std::uint32_t word) {
  char bytes[kWordBytes];
  out.append(bytes, PutFixed(bytes, word) - bytes);
}

std::pair<KeyKind, std::uint64_t> Split(const std::optional<Key>& key) {
  if (!key) return {kNoKey, 0};
  if (const std::optional<GameId> id = key->As<GameId>()) return {kGameId, id->value};
  if (const std::optional<NetId> id = key->As<NetId>()) return {kNetId, id->value};
  return {kMask, static_cast<std::uint64_t>(key->As<Mask>()->value)};
}

Key Join(unsigned kind, std::uint64_t value) {
  if (kind == kGameId) return GameId{value};
  if (kind == kNetId) return NetId{value};
  return Mask{static_cast<std::int64_t>(value)};
}

void AppendEvent(std::string& out, const Entry& entry) {
  const auto [key_kind, key] = Split(entry.destination.key);
  AppendVarint(out, entry.type);
  out += static_cast<char>(
      key_kind | (entry.place_in_queue ? kInFlush : 0) | (entry.peer ? kHasPeer : 0) |
      (entry.skips_entities ? kSkipsEntities : 0) | (entry.destination.died ? kTargetDied : 0));
  if (key_kind != kNoKey) AppendVarint(out, key);
  if (entry.place_in_queue) AppendVarint(out, *entry.place_in_queue);
  if (entry.peer) AppendVarint(out, entry.peer->value);
  out += entry.payload;
}

void ReadEvent(ByteReader& body, Entry& entry) {
  entry.type = body.Varint();
  const unsigned flags = body.Fixed<std::uint8_t>();
  if ((flags & kKeyBits) != kNoKey) entry.destination.key = Join(flags & kKeyBits, body.Varint());
  if ((flags & kInFlush) != 0) entry.place_in_queue = body.Varint();
  if ((flags & kHasPeer) != 0) entry.peer = Peer{body.Varint()};
  entry.skips_entities = (flags & kSkipsEntities) != 0;
  entry.destination.died = (flags & kTargetDied) != 0;
  entry.payload = body.Rest();
  const std::optional<Key>& key = entry.destination.key;
  if (flags > kAllFlags || (key && key->is_global())) body.Fail();
}

}  // namespace

absl::Status SystemError(const std::string& action) {
  const int number = errno;
  const std::string message = "cannot " + action;
  return number == 0 ? absl::UnavailableError(message) : absl::ErrnoToStatus(number, message);
}

bool RecordWriter::Start(const Prologue& prologue) {
  AppendWord(pending_ += kMagic, kVersion);
  const std::size_t start = BeginRecord(kPrologue);
  AppendVarint(pending_, prologue.types.size());
  for (const std::string& name : prologue.types) AppendSized(pending_, name);
  pending_ += prologue.header;
  return EndRecord(start);
}

bool RecordWriter::Add(const Entry& entry) {
  const std::size_t start = BeginRecord(static_cast<std::uint8_t>(entry.kind));
  if (entry.has_event()) AppendEvent(pending_, entry);
  return EndRecord(start);
}

std::size_t RecordWriter::BeginRecord(std::uint8_t kind) {
  const std::size_t start = pending_.size();
  AppendWord(pending_, 0);
  pending_ += static_cast<char>(kind);
  return start;
}

bool RecordWriter::EndRecord(std::size_t start) {
  const std::string_view body = std::string_view(pending_).substr(start + kWordBytes);
  if (body.size() > kMaxRecordBytes) {
    pending_.resize(start);
    return false;
  }
  Store(&pending_[start], SizeWord(static_cast<std::uint32_t>(body.size())));
  checksum_ = Checksum(checksum_, body);
  AppendWord(pending_, checksum_);
  return true;
}

absl::Status RecordWriter::Flush() {
  errno = 0;
  stream_->write(pending_.data(), static_cast<std::streamsize>(pending_.size())).flush();
  pending_.clear();
  return stream_->good() ? absl::OkStatus() : SystemError("write the recording");
}

absl::StatusOr<Prologue> RecordReader::Start() {
  const bool whole = Read(kMagic.size() + kWordBytes);
  if (!stream_->bad() && !kMagic.starts_with(bytes_.substr(0, kMagic.size()))) {
    return absl::InvalidArgumentError("the file is not an eventbus recording");
  }
  if (!whole) return CutShort();
  if (const auto version = Load<std::uint32_t>(&bytes_[kMagic.size()]); version != kVersion) {
    if (version == 0) return Damaged("its version is 0");
    return absl::UnimplementedError(
        absl::StrCat("the recording has format version ", version,
                     ", and needs a newer eventbus: this one reads up to version ", kVersion));
  }
  const absl::StatusOr<std::string_view> bytes = NextBody();
  if (!bytes.ok()) return bytes.status();
  ByteReader body(*bytes);
  if (body.Fixed<std::uint8_t>() != kPrologue) body.Fail();
  const std::uint64_t type_count = body.Varint();
  if (type_count > kMaxTypes) return Damaged("it lists more than 65,536 types");
  Prologue prologue;
  while (prologue.types.size() < type_count && body.ok()) {
    if (prologue.types.emplace_back(body.Sized()).empty()) body.Fail();
  }
  prologue.header = body.Rest();
  if (!body.ok()) return Damaged("its first record is malformed");
  type_count_ = prologue.types.size();
  return prologue;
}

absl::StatusOr<Entry> RecordReader::Next() {
  const absl::StatusOr<std::string_view> bytes = NextBody();
  if (!bytes.ok()) return bytes.status();
  ByteReader body(*bytes);
  Entry entry{.kind = body.Fixed<Entry::Kind>()};
  if (entry.has_event()) {
    ReadEvent(body, entry);
    if (entry.type >= type_count_) body.Fail();
  } else if (entry.kind != Entry::Kind::kEndOfTick && entry.kind != Entry::Kind::kEnd) {
    body.Fail();
  }
  if (!body.ok() || !body.empty()) return Damaged("a record is malformed");
  return entry;
}

absl::StatusOr<std::string_view> RecordReader::NextBody() {
  record_offset_ = offset_;
  if (!Read(kWordBytes)) return CutShort();
  const auto word = Load<std::uint32_t>(bytes_.data());
  const std::uint32_t size = word & kMaxRecordBytes;
  if (word != SizeWord(size)) return Damaged("a record's size is wrong");
  if (!Read(size + kWordBytes)) return CutShort();
  const std::string_view body(bytes_.data(), size);
  checksum_ = Checksum(checksum_, body);
  if (Load<std::uint32_t>(&bytes_[size]) != checksum_) return Damaged("a checksum is wrong");
  return body;
}

// In steps, so that a size which the file does not bear out costs no memory.
bool RecordReader::Read(std::size_t count) {
  constexpr std::size_t kStep = 65'536;
  errno = 0;
  bytes_.clear();
  while (bytes_.size() < count && stream_->good()) {
    const std::size_t had = bytes_.size();
    bytes_.resize(std::min(count, had + kStep));
    stream_->read(&bytes_[had], static_cast<std::streamsize>(bytes_.size() - had));
    bytes_.resize(had + static_cast<std::size_t>(stream_->gcount()));
  }
  offset_ += bytes_.size();
  return bytes_.size() == count;
}

absl::Status RecordReader::CutShort() const {
  if (stream_->bad()) return SystemError("read the recording");
  return absl::OutOfRangeError(absl::StrCat("the recording is cut short: of its ", offset_,
                                            " bytes, the first ", record_offset_, " are whole"));
}

absl::Status RecordReader::Damaged(const char* what) const {
  return absl::DataLossError(
      absl::StrCat("the recording is damaged after byte ", record_offset_, ": ", what));
}

}  // namespace eventbus::detail
