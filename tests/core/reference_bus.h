// The rules of delivery, written to be obviously right: one flat list, searched by every send.
#ifndef EVENTBUS_TESTS_CORE_REFERENCE_BUS_H_
#define EVENTBUS_TESTS_CORE_REFERENCE_BUS_H_

#include <algorithm>
#include <deque>
#include <functional>
#include <utility>
#include <vector>

namespace eventbus::reference {

// Entities are numbers from 0, and these stand where one is expected.
constexpr int kNoEntity = -1;
constexpr int kBusWide = -2;

enum Type { kPing, kAlarm, kClick, kHit, kBurn, kTypes };  // Burn's base is Hit.
enum class Reply { kNothing, kStop, kStopImmediately, kConsume };

constexpr bool Bubbles(Type type) { return type != kPing; }

struct Terms {
  Type type;
  int on;  // An entity, kBusWide, or kNoEntity for global sends only.
  int priority;
  bool once;
  bool immediate;
};

// Is told the listener's number, the event's type, its target and the current entity.
using Callback = std::function<Reply(int listener, Type type, int target, int current)>;

class Bus {
 public:
  explicit Bus(Callback callback) : callback_(std::move(callback)) {}

  bool Create(int parent) {
    const bool possible = parent == kNoEntity || Alive(parent);
    entities_.push_back({.alive = possible, .parent = parent});
    return possible;
  }

  bool SetParent(int child, int parent) {
    if (!Alive(child) || (parent != kNoEntity && (!Alive(parent) || IsBelow(parent, child)))) {
      return false;
    }
    entities_[child].parent = parent;
    return true;
  }

  bool Destroy(int root) {
    if (!Alive(root)) return false;
    for (int i = 0; i < static_cast<int>(entities_.size()); ++i) {
      if (IsBelow(i, root)) entities_[i].alive = false;
    }
    return true;
  }

  void Subscribe(const Terms& terms) { listeners_.push_back({terms}); }
  void Unsubscribe(int listener) { listeners_[listener].ended = true; }
  void SetPaused(int listener, bool paused) { listeners_[listener].paused = paused; }
  bool Active(int listener) const {
    const Listener& entry = listeners_[listener];
    return !entry.ended && (entry.terms.on < 0 || Alive(entry.terms.on));
  }

  // Returns whether the event was consumed or refused.
  bool Send(Type type, int target) {
    return (target != kNoEntity && !Alive(target)) || SendAccepted(type, target);
  }

  bool Post(Type type, int target) {
    if (target != kNoEntity && !Alive(target)) return false;
    queue_.emplace_back(type, target);
    return true;
  }

  int Flush() {
    const auto batch = std::exchange(queue_, {});
    for (const auto& [type, target] : batch) SendAccepted(type, target);
    return static_cast<int>(batch.size());
  }

  void Hold(const std::function<void()>& body) {
    ++holds_;
    body();
    if (--holds_ > 0 || std::exchange(releasing_, true)) return;
    for (; !held_.empty(); held_.pop_front()) Deliver(held_.front(), Pass::kHeld);
    releasing_ = false;
  }

 private:
  struct Entity {
    bool alive;
    int parent;
  };
  struct Listener {
    Terms terms;
    bool ended = false;
    bool paused = false;
  };
  struct Sent {
    Type type;
    int target;
    std::vector<int> walk{};
    int listeners = 0;
  };
  enum class Pass { kEveryone, kImmediate, kHeld };

  bool Alive(int entity) const { return entities_[entity].alive; }

  bool IsBelow(int entity, int root) const {
    while (entity != kNoEntity && entity != root) entity = entities_[entity].parent;
    return entity == root;
  }

  bool SendAccepted(Type type, int target) {
    Sent sent{.type = type, .target = target, .listeners = static_cast<int>(listeners_.size())};
    for (int at = target; at != kNoEntity && Alive(at); at = entities_[at].parent) {
      sent.walk.push_back(at);
    }
    if (holds_ == 0 || type == kClick) return Deliver(sent, Pass::kEveryone);
    held_.push_back(sent);
    return Deliver(sent, Pass::kImmediate);
  }

  bool Deliver(const Sent& sent, Pass pass) {
    Reply reply = Reply::kNothing;
    if (sent.target == kNoEntity) {
      reply = Step(sent, pass, false, [](int) { return true; });
    } else if (!Bubbles(sent.type)) {
      reply = Step(sent, pass, false, [&](int on) { return on == sent.target || on == kBusWide; });
    } else {
      for (const int entity : sent.walk) {
        reply = Step(sent, pass, true, [&](int on) { return on == entity; });
        if (reply != Reply::kNothing) break;
      }
      if (reply != Reply::kConsume) {
        reply = Step(sent, pass, false, [](int on) { return on == kBusWide; });
      }
    }
    return reply == Reply::kConsume;
  }

  Reply Step(const Sent& sent, Pass pass, bool stops_count, const std::function<bool(int)>& hears) {
    std::vector<int> order;
    for (int i = 0; i < sent.listeners; ++i) {
      const Terms& terms = listeners_[i].terms;
      const bool of_type = terms.type == sent.type || (terms.type == kHit && sent.type == kBurn);
      const bool of_pass = pass == Pass::kEveryone || terms.immediate == (pass == Pass::kImmediate);
      if (of_type && of_pass && hears(terms.on)) order.push_back(i);
    }
    std::ranges::stable_sort(order, std::greater(),
                             [&](int i) { return listeners_[i].terms.priority; });
    Reply strongest = Reply::kNothing;
    for (const int i : order) {
      if (!Active(i) || listeners_[i].paused) continue;
      const Terms terms = listeners_[i].terms;
      if (terms.once) Unsubscribe(i);
      const Reply reply =
          callback_(i, terms.type, sent.target, terms.on >= 0 ? terms.on : sent.target);
      if (stops_count || reply == Reply::kConsume) strongest = std::max(strongest, reply);
      if (strongest >= Reply::kStopImmediately) break;
    }
    return strongest;
  }

  Callback callback_;
  std::vector<Entity> entities_;
  std::vector<Listener> listeners_;
  std::vector<std::pair<Type, int>> queue_;
  std::deque<Sent> held_;
  int holds_ = 0;
  bool releasing_ = false;
};

}  // namespace eventbus::reference

#endif  // EVENTBUS_TESTS_CORE_REFERENCE_BUS_H_
