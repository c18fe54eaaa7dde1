// A point cloud is thinned out to one point for each voxel, the centroid of those in it. Each point gets its voxel's
// number as a key, a sort brings equal keys together, and a reduce by key adds them up. All three are in one CUDA
// graph.
#include <gpuprim/by_key.cuh>
#include <gpuprim/sort.cuh>
#include <gpuprim/transform.cuh>

#include <thrust/universal_vector.h>

#include <cstdio>

namespace {

constexpr int voxels_per_side = 5; // of the unit cube
constexpr int points_per_side = 40;
constexpr int point_count = points_per_side * points_per_side * points_per_side;

// The sum of `count` points.
struct points {
  float x;
  float y;
  float z;
  float count;

  __host__ __device__ points operator+(const points& other) const {
    return {x + other.x, y + other.y, z + other.z, count + other.count};
  }
};

struct voxel_of {
  __device__ int operator()(const points& one) const {
    const auto cell = [](float coordinate) { return static_cast<int>(coordinate * voxels_per_side); };
    return (cell(one.z) * voxels_per_side + cell(one.y)) * voxels_per_side + cell(one.x);
  }
};

void require_success(cudaError_t status) {
  if (status != cudaSuccess) {
    throw gpuprim::error(status, "building or running the graph");
  }
}

void print_centroid(const char* before, const points& sum) {
  std::printf("%s %.1f %.1f %.1f", before, sum.x / sum.count, sum.y / sum.count, sum.z / sum.count);
}

} // namespace

int main() try {
  thrust::universal_vector<points> cloud(point_count);
  thrust::universal_vector<int> keys(point_count);
  thrust::universal_vector<int> voxels(point_count);
  thrust::universal_vector<points> sums(point_count);
  thrust::universal_vector<int> voxel_count(1);
  const auto coordinate = [](int step) {
    return (static_cast<float>(step % points_per_side) + 0.5F) / points_per_side;
  };
  for (int i = 0; i < point_count; ++i) {
    cloud[i] = {coordinate(i), coordinate(i / points_per_side), coordinate(i / points_per_side / points_per_side), 1};
  }

  cudaStream_t stream = nullptr;
  require_success(cudaStreamCreate(&stream));
  require_success(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  const auto policy = gpuprim::tuned.on(stream);
  gpuprim::transform(policy, cloud.begin(), cloud.end(), keys.begin(), voxel_of{});
  gpuprim::sort_by_key(policy, keys.begin(), keys.end(), cloud.begin()); // the keys' upper bytes get no pass
  gpuprim::reduce_by_key_into(policy, keys.begin(), keys.end(), cloud.begin(), voxels.begin(), sums.begin(),
                              voxel_count.begin());
  cudaGraph_t graph = nullptr;
  require_success(cudaStreamEndCapture(stream, &graph));

  cudaGraphExec_t runnable = nullptr;
  require_success(cudaGraphInstantiate(&runnable, graph));
  require_success(cudaGraphLaunch(runnable, stream));
  require_success(cudaStreamSynchronize(stream));
  std::printf("%d points in %d voxels,", point_count, voxel_count[0]);
  print_centroid(" from", sums[0]);
  print_centroid(" to", sums[voxel_count[0] - 1]);
  std::puts("");
} catch (const std::exception& failure) {
  static_cast<void>(std::fprintf(stderr, "%s\n", failure.what()));
  return 1;
}
