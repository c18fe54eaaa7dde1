#include "file_kind.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <string_view>

namespace bench {
namespace {

using namespace std::string_view_literals;

struct format {
  const char* name;
  std::string_view extensions; // each between spaces
  std::size_t offset;
  std::string_view signature; // long enough that raw elements will hardly start with it
  const char* conversion;
};

constexpr const char* by_pillow = "";
constexpr const char* from_text = "np.loadtxt(path, delimiter=',', dtype=...)";
constexpr const char* from_archive = "np.frombuffer(<the unpacked bytes>, dtype=...)";

constexpr format formats[] = {
    {"a NumPy archive", " .npz ", 0, "PK\3\4", ""},
    {"a NumPy archive", "", 0, "PK\5\6", ""},
    {"a picture", " .png ", 0, "\x89PNG", by_pillow},
    {"a picture", " .jpg .jpeg ", 0, "\xff\xd8\xff", by_pillow},
    {"a picture", " .gif ", 0, "GIF8", by_pillow},
    {"a picture", " .tif .tiff ", 0, "II*\0"sv, by_pillow},
    {"a picture", "", 0, "MM\0*"sv, by_pillow},
    {"a picture", " .webp ", 8, "WEBPVP8", by_pillow},
    {"a picture", " .jp2 ", 4, "jP  \r\n", by_pillow},
    {"a picture", " .bmp .pbm .pgm .ppm .pnm .tga ", 0, "", by_pillow},
    {"an OpenEXR picture", " .exr ", 0, "v/1\1", "imageio.v3.imread(path)"},
    {"a gzip file", " .gz .tgz ", 0, "\x1f\x8b\x08", "np.frombuffer(gzip.open(path).read(), dtype=...)"},
    {"a bzip2 file", " .bz2 ", 4, "1AY&SY", "np.frombuffer(bz2.open(path).read(), dtype=...)"},
    {"an xz file", " .xz ", 1, "7zXZ", "np.frombuffer(lzma.open(path).read(), dtype=...)"},
    {"a Zstandard file", " .zst ", 0, "\x28\xb5\x2f\xfd", from_archive},
    {"an LZ4 file", " .lz4 ", 0, "\x04\x22\x4d\x18", from_archive},
    {"a 7z archive", " .7z ", 0, "7z\xbc\xaf", from_archive},
    {"a tar archive", " .tar ", 257, "ustar", from_archive},
    {"a MATLAB file", " .mat ", 0, "MATLAB ", "scipy.io.loadmat(path)[name]"},
    {"an HDF5 file", " .h5 .hdf5 ", 0, "\x89HDF", "h5py.File(path)[name][...]"},
    {"a netCDF file", " .nc ", 0, "CDF\1", "netCDF4.Dataset(path)[name][...].data"},
    {"a netCDF file", "", 0, "CDF\2", "netCDF4.Dataset(path)[name][...].data"},
    {"a Parquet file", " .parquet ", 0, "PAR1", "pandas.read_parquet(path).to_numpy()"},
    {"an Arrow file", " .arrow .feather ", 0, "ARROW1", "pandas.read_feather(path).to_numpy()"},
    {"a FITS file", " .fits ", 0, "SIMPLE  =", "astropy.io.fits.getdata(path)"},
    {"a DICOM file", " .dcm ", 128, "DICM", "pydicom.dcmread(path).pixel_array"},
    {"a NIfTI file", " .nii ", 344, "n+1\0"sv, "nibabel.load(path).get_fdata()"},
    {"an SQLite database", " .sqlite ", 0, "SQLite format", "sqlite3.connect(path).execute(query).fetchall()"},
    {"a safetensors file", " .safetensors ", 4, "\0\0\0\0{\""sv, "safetensors.numpy.load_file(path)[name]"},
    {"a GGUF file", " .gguf ", 0, "GGUF", "gguf.GGUFReader(path).tensors[index].data"},
    {"a PyTorch file", " .pt .pth ", 0, "\x80\x02\x8a\x0al", "torch.load(path).numpy()"},
    {"a pickle", " .pkl .pickle ", 0, "\x80\x04\x95", "pickle.load(open(path, 'rb'))"},
    {"a pickle", "", 0, "\x80\x05\x95", "pickle.load(open(path, 'rb'))"},
    {"a WAV file", " .wav ", 8, "WAVE", "scipy.io.wavfile.read(path)[1]"},
    {"a FLAC file", " .flac ", 0, "fLaC", "soundfile.read(path)[0]"},
    {"an Ogg or MP3 file", " .ogg .mp3 ", 0, "OggS", "soundfile.read(path)[0]"},
    {"a video or HEIF file", " .mp4 .mov .avi .mkv .heic ", 4, "ftyp", "imageio.v3.imread(path)"},
    {"a PDF file", " .pdf ", 0, "%PDF-", "<the numbers in it>"},
    {"text", " .csv .tsv .txt .json ", 0, "", from_text},
};

bool has_at(std::string_view start, std::size_t offset, std::string_view signature) {
  return !signature.empty() && start.size() >= offset && start.substr(offset, signature.size()) == signature;
}

// BMP and Netpbm have signatures of two letters, so what follows must fit too.
bool is_plain_picture(std::string_view start) {
  const bool is_bmp = has_at(start, 0, "BM") && has_at(start, 6, "\0\0\0\0"sv) && has_at(start, 15, "\0\0\0"sv);
  return is_bmp || (start.size() > 3 && start[0] == 'P' && start[1] >= '1' && start[1] <= '6' &&
                    (start[2] == '\n' || start[2] == ' ') && (start[3] == '#' || (start[3] >= '0' && start[3] <= '9')));
}

// No control characters, and either lines or varied ASCII.
bool is_text(std::string text) {
  if (has_at(text, 0, "\xff\xfe") || has_at(text, 0, "\xfe\xff")) { // UTF-16
    text.erase(std::remove(text.begin(), text.end(), '\0'), text.end());
  }
  const auto has = [&](auto condition) { return std::any_of(text.begin(), text.end(), condition); };
  const bool is_varied = has([&](char letter) { return letter != text.front(); });
  return is_varied &&
         !has([](unsigned char letter) { return std::iscntrl(letter) != 0 && std::isspace(letter) == 0; }) &&
         (text.find('\n') != std::string::npos || !has([](unsigned char letter) { return letter >= 0x80; }));
}

} // namespace

std::optional<file_kind> kind_of_file(const std::string& path, const std::string& start) {
  std::string extension = std::filesystem::path(path).extension();
  std::transform(extension.begin(), extension.end(), extension.begin(),
                 [](unsigned char letter) { return std::tolower(letter); });
  for (const format& known : formats) {
    if (has_at(start, known.offset, known.signature)) {
      return file_kind{known.name, known.conversion};
    }
  }
  if (is_plain_picture(start)) {
    return file_kind{"a picture", by_pillow};
  }
  for (const format& known : formats) {
    if (known.extensions.find(' ' + extension + ' ') != std::string::npos) {
      return file_kind{known.name, known.conversion};
    }
  }
  return is_text(start) ? std::optional(file_kind{"text", from_text}) : std::nullopt;
}

} // namespace bench
