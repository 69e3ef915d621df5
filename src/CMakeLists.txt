eventbus_add_library(eventbus
  SOURCES
    bus.cc
    core/call_sites.cc
    core/channels.cc
    core/entities.cc
    core/errors.cc
    core/filters.cc
    core/hierarchy.cc
    core/holds.cc
    core/keys.cc
    core/lane.cc
    core/lineup.cc
    core/list_order.cc
    core/list_pool.cc
    core/listener_table.cc
    core/listeners.cc
    core/listeners_add.cc
    core/lists.cc
    core/owners.cc
    core/queue.cc
    core/records.cc
    core/registry.cc
    core/router.cc
    core/runaways.cc
    core/runs.cc
    core/stand_ins.cc
    core/subscription.cc
    core/walk.cc
    models/changes.cc
    models/components.cc
    models/layer.cc
    models/layouts.cc
    models/same.cc
    models/seats.cc
    models/tree.cc
    models/unload.cc
    named/listened.cc
    named/named.cc
    promise/promise.cc
    promise/task.cc
    reflect/dynamic_event.cc
    reflect/field_ref.cc
    reflect/field_ref_collections.cc
    reflect/print.cc
    sending.cc
    subscribing.cc
  PUBLIC Threads::Threads
  PRIVATE absl::cleanup absl::flat_hash_map absl::flat_hash_set absl::function_ref
          absl::hash absl::inlined_vector absl::strings)

if(EVENTBUS_BUILD_WIRE)
  eventbus_add_library(wire
    SOURCES
      relay/client.cc
      relay/endpoint.cc
      relay/link.cc
      relay/memory_network.cc
      relay/server.cc
      replay/format.cc
      replay/player.cc
      replay/recorder.cc
      wire/decoder.cc
      wire/encoder.cc
      wire/layer.cc
      wire/required.cc
    PUBLIC eventbus absl::status absl::statusor
    PRIVATE absl::cleanup absl::flat_hash_map absl::flat_hash_set absl::function_ref absl::strings
            ZLIB::ZLIB)
  target_include_directories(eventbus_wire SYSTEM PRIVATE
    "${EVENTBUS_PROTOZERO_DIR}" "${EVENTBUS_UTFCPP_DIR}")
  # protozero's header has throw statements. Nothing here calls those functions.
  target_compile_options(eventbus_wire PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-fexceptions>)
endif()

if(EVENTBUS_BUILD_ENET)
  eventbus_add_library(enet
    SOURCES enet/enet.cc
    PUBLIC eventbus_wire
    PRIVATE absl::flat_hash_map absl::strings PkgConfig::libenet)
endif()

if(EVENTBUS_BUILD_CONSOLE)
  eventbus_add_library(console
    SOURCES
      console/arguments.cc
      console/console.cc
      console/event_names.cc
      console/fields.cc
      console/forms.cc
      console/line.cc
      console/outline.cc
      console/targets.cc
      console/words.cc
    PUBLIC eventbus
    PRIVATE absl::node_hash_map absl::strings protobuf::libprotobuf)
  target_include_directories(eventbus_console SYSTEM PRIVATE "${EVENTBUS_UTFCPP_DIR}")
endif()

if(EVENTBUS_BUILD_TRACE)
  eventbus_add_library(trace
    SOURCES
      trace/json.cc
      trace/ledger.cc
      trace/log.cc
      trace/observer.cc
      trace/tracer.cc
      trace/wording.cc
    PUBLIC eventbus
    PRIVATE absl::flat_hash_map absl::flat_hash_set absl::str_format absl::strings)
  target_include_directories(eventbus_trace SYSTEM PRIVATE "${EVENTBUS_JSON_DIR}")
endif()
