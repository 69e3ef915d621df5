// Transports that put each packet straight into the other end's inbox.

#include "eventbus/memory_network.h"

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <utility>

namespace eventbus {
namespace detail {

class MemoryTransport;

struct Switchboard {
  const std::size_t max_packet_bytes;
  std::mutex mutex{};  // Guards the rest, and every transport.
  MemoryTransport* server = nullptr;
  std::uint64_t connections_made = 0;
  bool loses_unreliable = false;
};

class MemoryTransport final : public Transport {
 public:
  explicit MemoryTransport(std::shared_ptr<Switchboard> board) : board_(std::move(board)) {}

  ~MemoryTransport() override {
    const std::scoped_lock lock(board_->mutex);
    if (board_->server == this) board_->server = nullptr;
    while (!lines_.empty()) HangUp(lines_.begin()->first);
  }

  void ConnectToServer() {
    const std::scoped_lock lock(board_->mutex);
    if (board_->server == nullptr) {
      inbox_.push_back({Arrival::Kind::kDisconnected, Connection::kToServer});
      return;
    }
    const Connection connection{++board_->connections_made};
    Answer(Connection::kToServer, {board_->server, connection});
    board_->server->Answer(connection, {this, Connection::kToServer});
  }

  std::size_t max_packet_bytes() const override { return board_->max_packet_bytes; }

  std::optional<Arrival> Poll() override {
    const std::scoped_lock lock(board_->mutex);
    if (inbox_.empty()) return std::nullopt;
    current_ = std::move(inbox_.front());
    inbox_.pop_front();
    const auto line = lines_.find(current_.connection);
    if (line != lines_.end() && current_.kind == Arrival::Kind::kPacket) {
      line->second.unread -= current_.memory();
    }
    return Arrival{current_.kind, current_.connection, current_.bytes};
  }

  void Send(Connection connection, std::string_view packet, Reliability reliability) override {
    const std::scoped_lock lock(board_->mutex);
    const auto line = lines_.find(connection);
    if (line == lines_.end()) return;
    if (reliability == Reliability::kUnreliable && board_->loses_unreliable) return;
    const Line& to = line->second;
    to.other->inbox_.push_back({Arrival::Kind::kPacket, to.known_there_as, std::string(packet)});
    to.reverse().unread += to.other->inbox_.back().memory();
  }

  std::size_t Backlog(Connection connection) const override {
    const std::scoped_lock lock(board_->mutex);
    const auto line = lines_.find(connection);
    return line == lines_.end() ? 0 : line->second.reverse().unread;
  }

  void Close(Connection connection) override {
    const std::scoped_lock lock(board_->mutex);
    if (lines_.contains(connection)) HangUp(connection);
    std::erase_if(inbox_, [&](const Letter& letter) { return letter.connection == connection; });
  }

 private:
  struct Letter {
    Arrival::Kind kind{};
    Connection connection{};
    std::string bytes{};

    std::size_t memory() const { return sizeof(Letter) + bytes.size(); }
  };

  // One end of a connection.
  struct Line {
    MemoryTransport* other = nullptr;
    Connection known_there_as{};
    std::size_t unread = 0;  // In this end's inbox.

    Line& reverse() const { return other->lines_[known_there_as]; }
  };

  void Answer(Connection connection, Line line) {
    lines_[connection] = line;
    inbox_.push_back({Arrival::Kind::kConnected, connection, "memory"});
  }

  void HangUp(Connection connection) {
    const Line line = lines_.extract(connection).mapped();
    line.other->lines_.erase(line.known_there_as);
    line.other->inbox_.push_back({Arrival::Kind::kDisconnected, line.known_there_as});
  }

  std::shared_ptr<Switchboard> board_;
  std::map<Connection, Line> lines_;
  std::deque<Letter> inbox_;
  Letter current_;
};

}  // namespace detail

MemoryNetwork::MemoryNetwork(std::size_t max_packet_bytes)
    : switchboard_(new detail::Switchboard{.max_packet_bytes = max_packet_bytes}) {}

std::unique_ptr<Transport> MemoryNetwork::Listen() {
  auto transport = std::make_unique<detail::MemoryTransport>(switchboard_);
  const std::scoped_lock lock(switchboard_->mutex);
  if (switchboard_->server != nullptr) return nullptr;
  switchboard_->server = transport.get();
  return transport;
}

std::unique_ptr<Transport> MemoryNetwork::Connect() {
  auto transport = std::make_unique<detail::MemoryTransport>(switchboard_);
  transport->ConnectToServer();
  return transport;
}

void MemoryNetwork::LoseUnreliablePackets(bool lose) {
  const std::scoped_lock lock(switchboard_->mutex);
  switchboard_->loses_unreliable = lose;
}

}  // namespace eventbus
