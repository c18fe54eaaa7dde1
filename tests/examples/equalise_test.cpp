// Runs the example on a dull picture, saved in each format, and checks that its brightness comes out evenly spread.
//
//   equalise_test <the example's program>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

constexpr int width = 320;
constexpr int height = 75;

bool runs(const std::string& program, const std::string& input) {
  // NOLINTNEXTLINE(bugprone-command-processor): runs the example as a user would
  return std::system(("'" + program + "' " + input + " equalised.png").c_str()) == 0;
}

// The picture brightens from left to right, so equalised it must do so from black to white, and stay reddish.
bool is_equalised() {
  int read_width = 0;
  int read_height = 0;
  int channels = 0;
  unsigned char* const pixels = stbi_load("equalised.png", &read_width, &read_height, &channels, 3);
  bool right = pixels != nullptr && read_width == width && read_height == height;
  for (int i = 0; right && i < width * height; ++i) {
    const int expected = i % width * 255 / (width - 1);
    const unsigned char* const pixel = pixels + 3 * i;
    right = std::abs(pixel[1] - expected) < 16 && pixel[0] > pixel[2];
  }
  stbi_image_free(pixels);
  return right;
}

} // namespace

int main(int /*argc*/, char** argv) {
  std::vector<unsigned char> dull;
  for (int i = 0; i < width * height; ++i) {
    const auto level = static_cast<unsigned char>(60 + i % width / 5);
    dull.insert(dull.end(), {static_cast<unsigned char>(level + 12), level, static_cast<unsigned char>(level - 12)});
  }
  stbi_write_png("dull.png", width, height, 3, dull.data(), width * 3);
  stbi_write_jpg("dull.jpg", width, height, 3, dull.data(), 98);

  for (const char* const input : {"dull.png", "dull.jpg"}) {
    if (!runs(argv[1], input) || !is_equalised()) {
      std::printf("%s was not equalised\n", input);
      return 1;
    }
  }
  return runs(argv[1], "missing.png") ? 1 : 0;
}
