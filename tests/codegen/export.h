// The export macro of the shared library that holds schemas/shared/items.proto.
#ifndef EVENTBUS_TESTS_CODEGEN_EXPORT_H_
#define EVENTBUS_TESTS_CODEGEN_EXPORT_H_

#if !defined(_WIN32)
#define ITEMS_API __attribute__((visibility("default")))
#elif defined(BUILDING_ITEMS)
#define ITEMS_API __declspec(dllexport)
#else
#define ITEMS_API __declspec(dllimport)
#endif

#endif  // EVENTBUS_TESTS_CODEGEN_EXPORT_H_
