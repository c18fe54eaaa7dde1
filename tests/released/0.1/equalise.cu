// Histogram equalisation: spreads a picture's brightness over the whole range, using all five primitives.
// It runs under gpuprim::tuned, or under gpuprim::host if there is no GPU.
//
//   equalise in.jpg out.png
#include <gpuprim/gpuprim.cuh>

#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/counting_iterator.h>

#include <iostream>
#include <memory>

namespace {

using byte = std::uint8_t;
using std::int64_t;

constexpr int channels = 3;
constexpr int levels = 256;

struct brightness_of_pixel {
  const byte* planes;
  int64_t pixels;

  // The weights of ITU-R BT.601, in 256ths.
  __host__ __device__ int operator()(int64_t i) const {
    return (77 * planes[i] + 150 * planes[pixels + i] + 29 * planes[2 * pixels + i] + 128) / 256;
  }
};

// A level becomes the share of pixels that are darker, counting half of those at the level itself.
struct new_level {
  int64_t pixels;

  __host__ __device__ int64_t operator()(int64_t at_most, int64_t at_level) const {
    return ((levels - 1) * (2 * at_most - at_level) + pixels) / (2 * pixels);
  }
};

// Moving all channels by the same amount keeps the colour.
struct shift_channel {
  const byte* new_levels;

  __host__ __device__ int operator()(byte value, byte brightness) const {
    const int shifted = value + new_levels[brightness] - brightness;
    return shifted < 0 ? 0 : shifted >= levels ? levels - 1 : shifted;
  }
};

template <class Bytes, class Counts, class Policy>
thrust::host_vector<byte> equalise(const Policy& policy, const byte* picture, int64_t pixels) {
  Bytes interleaved(picture, picture + pixels * channels);
  Bytes planes(interleaved.size());
  gpuprim::transpose(policy, interleaved.begin(), planes.begin(), pixels, channels);

  Bytes brightness(pixels);
  const auto measure_brightness = [&] {
    const auto indices = thrust::make_counting_iterator<int64_t>(0);
    gpuprim::transform(policy, indices, indices + pixels, brightness.begin(),
                       brightness_of_pixel{thrust::raw_pointer_cast(planes.data()), pixels});
    return gpuprim::reduce(policy, brightness.begin(), brightness.end(), int64_t{0}) / pixels;
  };
  const int64_t mean_before = measure_brightness();

  Counts at_level(levels);
  Counts at_most(levels);
  Bytes new_levels(levels);
  gpuprim::histogram(policy, brightness.begin(), brightness.end(), gpuprim::index_bins(levels), at_level.begin());
  gpuprim::inclusive_scan(policy, at_level.begin(), at_level.end(), at_most.begin());
  gpuprim::transform(policy, at_most.begin(), at_most.end(), at_level.begin(), new_levels.begin(), new_level{pixels});

  for (auto plane = planes.begin(); plane != planes.end(); plane += pixels) {
    gpuprim::transform(policy, plane, plane + pixels, brightness.begin(), plane,
                       shift_channel{thrust::raw_pointer_cast(new_levels.data())});
  }
  std::cout << policy.name() << ": the mean brightness went from " << mean_before << " to " << measure_brightness()
            << '\n';

  gpuprim::transpose(policy, planes.begin(), interleaved.begin(), channels, pixels);
  return interleaved;
}

bool has_gpu() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

} // namespace

int main(int argc, char** argv) try {
  if (argc != 3) {
    throw std::invalid_argument("usage: equalise <PNG or JPEG to read> <PNG to write>");
  }
  int width = 0;
  int height = 0;
  int stored_channels = 0;
  const std::unique_ptr<byte, void (*)(void*)> picture(stbi_load(argv[1], &width, &height, &stored_channels, channels),
                                                       stbi_image_free);
  if (!picture) {
    throw std::runtime_error(std::string("cannot read ") + argv[1] + ": " + stbi_failure_reason());
  }

  const int64_t pixels = int64_t{width} * height;
  const thrust::host_vector<byte> result =
      has_gpu()
          ? equalise<thrust::device_vector<byte>, thrust::device_vector<int64_t>>(gpuprim::tuned, picture.get(), pixels)
          : equalise<std::vector<byte>, std::vector<int64_t>>(gpuprim::host, picture.get(), pixels);

  if (stbi_write_png(argv[2], width, height, channels, result.data(), width * channels) == 0) {
    throw std::runtime_error(std::string("cannot write ") + argv[2]);
  }
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
