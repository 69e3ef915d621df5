// Shows deliveries to whoever watches them.
#ifndef EVENTBUS_SRC_CORE_OBSERVERS_H_
#define EVENTBUS_SRC_CORE_OBSERVERS_H_

#include <algorithm>
#include <cstdint>
#include <vector>

#include "eventbus/detail/observer.h"

namespace eventbus::detail {

// After adding one, call Channels::UncacheAll.
class Observers {
 public:
  void Add(Observer& observer) { all_.push_back(&observer); }
  void Remove(Observer& observer) { std::erase(all_, &observer); }
  void Clear() { all_.clear(); }
  bool empty() const { return all_.empty(); }

  bool Watch(std::uint64_t channel_id) const {
    return std::ranges::any_of(all_, [&](Observer* each) { return each->Watches(channel_id); });
  }

  void Undelivered(const Envelope& envelope, Fate fate, Pass pass = Pass::kEveryone) const {
    for (Observer* each : all_) each->Undelivered(envelope, pass, fate);
  }
  void BeforeDelivery(const Envelope& envelope, Pass pass, const Delivery& delivery) const {
    for (Observer* each : all_) each->BeforeDelivery(envelope, pass, delivery);
  }
  void BeforeListener(const Delivery& delivery, const ListenerView& listener) const {
    for (Observer* each : all_) each->BeforeListener(delivery, listener);
  }
  void AfterListener(const Delivery& delivery, bool threw) const {
    for (Observer* each : all_) each->AfterListener(delivery, threw);
  }
  void AfterDelivery(const Delivery& delivery) const {
    for (Observer* each : all_) each->AfterDelivery(delivery);
  }

 private:
  std::vector<Observer*> all_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_OBSERVERS_H_
