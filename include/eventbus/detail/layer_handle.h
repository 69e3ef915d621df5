// What a relay, a recorder or a player holds its workings by.
#ifndef EVENTBUS_DETAIL_LAYER_HANDLE_H_
#define EVENTBUS_DETAIL_LAYER_HANDLE_H_

#include <memory>
#include <utility>

namespace eventbus::detail {

// Move-only, and closes the layer when it ends. The layer itself lives until it has returned from
// the game's code, which may be what destroyed the handle.
template <class T>
class LayerHandle {
 public:
  explicit LayerHandle(std::shared_ptr<T> layer)
      : layer_(std::move(layer)), close_([](T& closing) { closing.Close(); }) {}
  LayerHandle(LayerHandle&&) noexcept = default;
  LayerHandle& operator=(LayerHandle&& other) noexcept {
    LayerHandle previous(std::move(other));
    std::swap(layer_, previous.layer_);
    return *this;
  }
  ~LayerHandle() {
    if (layer_ != nullptr) close_(*layer_);
  }

  T* operator->() const { return layer_.get(); }

 private:
  std::shared_ptr<T> layer_;
  void (*close_)(T& layer);  // Made where T is complete.
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_LAYER_HANDLE_H_
