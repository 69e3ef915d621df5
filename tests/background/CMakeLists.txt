# What each of the event systems that this library joins can do, one file for each.
eventbus_add_test(background_test
  SOURCES
    armory_test.cc
    unity_test.cc
  LIBRARIES core_test_events)
