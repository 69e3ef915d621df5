// Each misuse that the compiler refuses, with its message, beside the nearest use that is right.
// run_cases.py compiles the file once for each case.
#include <tuple>

#include "tests/must_not_compile/kinds.eventbus.h"

namespace kinds {

using eventbus::Bus;
using eventbus::Entity;
using eventbus::Poster;

struct Listener {
  void ByValue(Collector question);
  void ByReference(Collector& question);
};

void Immutability(Bus& bus, [[maybe_unused]] Trigger& trigger, Collector& collector) {
#ifdef CASE_ChangingATrigger  // error: triggers and notifications are immutable
  Trigger::Subscribe(bus, [](Trigger&) {}).Detach();
#else
  Trigger::Subscribe(bus, [](const Trigger&) {}).Detach();
#endif

#ifdef CASE_ChangingANotification  // error: triggers and notifications are immutable
  Notification::Subscribe(bus, [](Notification&, auto&) {}).Detach();
#else
  Notification::Subscribe(bus, [](const Notification&, auto&) {}).Detach();
#endif

#ifdef CASE_SettingATriggersField  // error: no member named 'set_n'
  trigger.set_n(1);
#endif

#ifdef CASE_SettingAContextField  // error: no member named 'set_context'
  collector.set_context(1);
#else
  collector.set_answer(1);
#endif

#ifdef CASE_ChangingAContextList  // error: discards qualifiers|no matching member function
  collector.history().push_back(1);
#else
  collector.set_answer(collector.history().back());
#endif
}

void ConsumingAndStopping(Bus& bus) {
#ifdef CASE_ConsumingWhatIsNotConsumable  // error: this event is not consumable
  Trigger::Subscribe(bus, [](auto&, auto& context) { context.Consume(); }).Detach();
#else
  Click::Subscribe(bus, [](auto&, auto& context) { context.Consume(); }).Detach();
#endif

#ifdef CASE_StoppingWhatDoesNotBubble  // error: this event does not bubble
  Trigger::Subscribe(bus, [](auto&, auto& context) { context.StopPropagation(); }).Detach();
#else
  Click::Subscribe(bus, [](auto&, auto& context) { context.StopPropagation(); }).Detach();
#endif

#ifdef CASE_StoppingAtOnceWhatDoesNotBubble  // error: this event does not bubble
  Trigger::Subscribe(bus, [](auto&, auto& c) { c.StopImmediatePropagation(); }).Detach();
#else
  Click::Subscribe(bus, [](auto&, auto& c) { c.StopImmediatePropagation(); }).Detach();
#endif
}

void Collectors(Bus& bus, Poster& poster, Entity entity, Listener& listener) {
#ifdef CASE_PostingACollector  // error: a collector cannot be posted
  Collector::Post(bus, entity);
#else
  Trigger::Post(bus, entity);
#endif

#ifdef CASE_PostingACollectorFromAThread  // error: a collector cannot be posted
  Collector::Post(poster, entity);
#else
  Trigger::Post(poster, entity);
#endif

#ifdef CASE_TakingACollectorByValue  // error: take a collector by reference
  Collector::Subscribe(bus, [](Collector) {}).Detach();
#else
  Collector::Subscribe(bus, [](Collector&) {}).Detach();
#endif

#ifdef CASE_TakingACollectorAsAuto  // error: take a collector by reference
  Collector::Subscribe(bus, [](auto, auto&) {}).Detach();
#else
  Collector::Subscribe(bus, [](auto&, auto&) {}).Detach();
#endif

#ifdef CASE_TakingACollectorByValueInAMethod  // error: take a collector by reference
  Collector::Subscribe<&Listener::ByValue>(bus, listener).Detach();
#else
  Collector::Subscribe<&Listener::ByReference>(bus, listener).Detach();
#endif
}

void Listeners(Bus& bus, Listener& listener) {
#ifdef CASE_ListeningToAnotherEvent  // error: a listener takes \(\), \(event\) or
  Trigger::Subscribe(bus, [](const Notification&) {}).Detach();
#else
  Trigger::Subscribe(bus, [] {}).Detach();
#endif

#ifdef CASE_SubscribingATemporarysMethod  // error: must outlive the subscription
  Collector::Subscribe<&Listener::ByReference>(bus, Listener{}).Detach();
#else
  Collector::Subscribe<&Listener::ByReference>(bus, &listener).Detach();
#endif
}

void Scopes(Bus& bus, Poster& poster, Entity entity) {
#ifdef CASE_SendingATargetedEventGlobally  // error: scope is TARGETED
  Targeted::Send(bus);
#else
  Targeted::Send(bus, entity);
#endif

#ifdef CASE_PostingATargetedEventGlobally  // error: scope is TARGETED
  Targeted::Post(bus);
#else
  Targeted::Post(bus, entity);
#endif

#ifdef CASE_SendingACollectorGloballyByDefault  // error: scope is TARGETED
  std::ignore = Collector::Send(bus);
#else
  std::ignore = Collector::Send(bus, entity);
#endif

#ifdef CASE_SendingAGlobalEventToATarget  // error: scope is GLOBAL
  Global::Send(bus, entity);
#else
  Global::Send(bus);
#endif

#ifdef CASE_PostingAGlobalEventToATarget  // error: scope is GLOBAL
  Global::Post(poster, entity);
#else
  Global::Post(poster);
#endif
}

void Discarding(Bus& bus, Entity entity) {
#ifdef CASE_DiscardingASubscription  // warning: nodiscard
  Trigger::Subscribe(bus, [] {});
#else
  const auto subscription = Trigger::Subscribe(bus, [] {});
#endif

#ifdef CASE_DiscardingAnAnswer  // warning: nodiscard
  Collector::Send(bus, entity);
#else
  Trigger::Send(bus, entity);
#endif

#ifdef CASE_DiscardingAnAnswerFromTheBus  // warning: nodiscard
  bus.Send(entity, Collector({}));
#else
  bus.Send(entity, Trigger({}));
#endif
}

struct Referee {
#ifdef CASE_LackingAContractsMethod  // error: Rules needs the method Act\(const kinds::Trigger&\)
  void Acts(const Trigger& trigger);
#else
  void Act(const Trigger& trigger);
#endif
  void Answer(Collector& question);
};

struct Judge {
#ifdef CASE_TakingAnotherEventThanTheContracts  // error: Rules needs the method Act\(
  void Act(const Notification& notification);
#else
  void Act();
#endif

#ifdef CASE_TakingACollectorByValueInAContract  // error: method Answer\(kinds::Collector&\)
  void Answer(Collector /*question*/, auto& /*context*/) {}
#else
  void Answer(Collector& /*question*/, auto& /*context*/) {}
#endif
};

void Contracts(Bus& bus, [[maybe_unused]] Referee& referee, Judge& judge) {
#ifdef CASE_ConnectingATemporary  // error: must outlive its subscriptions
  std::ignore = Rules::Connect(bus, Referee());
#else
  std::ignore = Rules::Connect(bus, referee);
#endif

#ifdef CASE_DiscardingAConnection  // warning: nodiscard
  Rules::Connect(bus, judge);
#else
  const auto subscriptions = Rules::Connect(bus, judge);
#endif
}

}  // namespace kinds
