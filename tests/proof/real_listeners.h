// Subscribes real callables, of every Shape, that pass on what they hear to a Client.
#ifndef EVENTBUS_TESTS_PROOF_REAL_LISTENERS_H_
#define EVENTBUS_TESTS_PROOF_REAL_LISTENERS_H_

#include <array>
#include <string_view>
#include <type_traits>
#include <utility>

#include "eventbus/eventbus.h"
#include "tests/proof/game.eventbus.h"
#include "tests/proof/real_values.h"
#include "tests/proof/world.h"

namespace proof {

// `Heard` are the parameters that a listener of E takes before its context.
struct Ear {
  template <class E, class... Heard>
  void Hear(Heard... heard, eventbus::Context<E>& context) const {
    const Reply reply = Tell(EventOf(heard...), context);
    if constexpr (eventbus::Collector<E>) (heard.set_n(reply.answer), ...);
    if constexpr (requires { requires E::kTraits.consumable; }) {
      if (reply.consume) context.Consume();
    }
    if constexpr (requires { requires E::kTraits.bubbles; }) {
      if (reply.stop) context.StopPropagation();
      if (reply.stop_immediately) context.StopImmediatePropagation();
    }
  }

  Reply Tell(const Event& event, const eventbus::BasicContext& context) const {
    Call call{number, event, context.target().bits(), context.current().bits()};
    if (const auto id = context.key<eventbus::GameId>()) {
      call.game_id = static_cast<int>(id->value) * kKeyKinds;
    }
    call.stopped = context.stopped();
    return client->Hear(call);
  }

  static Ear Of(const Capture& capture) { return {capture.get(), capture.get_deleter().listener}; }

  Client* client;
  int number;
};

// `topic` has the Subscribe helpers of E.
template <class E, class... Heard>
eventbus::Subscription ListenAs(const auto& topic, eventbus::Bus& bus, Shape shape,
                                const eventbus::SubscribeOptions& options, const Ear& ear,
                                Capture capture) {
  using Context = eventbus::Context<E>;
  if constexpr (HasEveryShape(static_cast<Type>(AllEvents::IndexOf<E>()))) {
    if (shape == Shape::kBare) {
      return topic.Subscribe(bus, options, [&ear](Heard... heard) {
        [[maybe_unused]] const Reply reply = ear.client->Hear({ear.number, EventOf(heard...)});
        if constexpr (eventbus::Collector<E>) (heard.set_n(reply.answer), ...);
      });
    }
    if (shape == Shape::kMedium) {
      return topic.Subscribe(bus, options, [ear](Heard... heard, Context& context) {
        ear.Hear<E, Heard...>(heard..., context);
      });
    }
    if (shape == Shape::kLarge) {
      std::array<Ear, 20> ears{};
      ears.back() = ear;
      return topic.Subscribe(bus, options,
                             [ears, own = std::move(capture)](Heard... heard, Context& context) {
                               ears.back().template Hear<E, Heard...>(heard..., context);
                             });
    }
  }
  if (shape == Shape::kMethod) {
    return topic.template Subscribe<&Ear::Hear<E, Heard...>>(bus, options, ear);
  }
  return topic.Subscribe(bus, options,
                         [own = std::move(capture)](Heard... heard, Context& context) {
                           Ear::Of(own).Hear<E, Heard...>(heard..., context);
                         });
}

// M6. It is always Shape::kOwning.
template <class E>
eventbus::Subscription ListenToElements(game::Unit& unit, Field field,
                                        const eventbus::SubscribeOptions& options,
                                        Capture capture) {
  auto listener = [own = std::move(capture)](const E& e, eventbus::Context<E>& context) {
    Ear::Of(own).Hear<E, const E&>(e, context);
  };
  return InCollection(unit, field, [&](auto& elements) {
    return elements.template Subscribe<E>(options, std::move(listener));
  });
}

inline eventbus::Subscription Listen(eventbus::Bus& bus, const Options& options,
                                     const eventbus::SubscribeOptions& real, const Ear& ear,
                                     Capture capture) {
  if (options.collection) {
    const auto listen = options.type == kAdded ? ListenToElements<eventbus::Added>
                                               : ListenToElements<eventbus::Removed>;
    return listen(*bus.Get<game::Unit>(At(options.on.entity)), *options.collection, real,
                  std::move(capture));
  }
  if (options.type >= kNamed) {
    return ListenAs<eventbus::Named, int, std::string_view>(
        NameOf(options.type), bus, options.shape, real, ear, std::move(capture));
  }
  return AllEvents::Visit(options.type, [&]<class E> {
    using Heard = std::conditional_t<eventbus::Collector<E>, E&, const E&>;
    return ListenAs<E, Heard>(eventbus::Subscribable<E>(), bus, options.shape, real, ear,
                              std::move(capture));
  });
}

}  // namespace proof

#endif  // EVENTBUS_TESTS_PROOF_REAL_LISTENERS_H_
