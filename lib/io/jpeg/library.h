#pragma once

#include <array>
#include <cstdio>
#include <new>
#include <string>
#include <utility>

// After <cstdio>, which they need.
#include <jpeglib.h>

// After jpeglib.h, which says which messages there are.
#include <jerror.h>

#include "base/error.h"

namespace glow::jpeg {

/// Turns libjpeg's errors, and its warnings of lost data, into an Error. The library is written for longjmp,
/// and so holds nothing on its stack that an exception would leak.
class Errors : public jpeg_error_mgr {
 public:
  /// `context` starts the message.
  explicit Errors(std::string context) : jpeg_error_mgr{}, context_(std::move(context)) {
    jpeg_std_error(this);
    error_exit = raise;
    emit_message = [](j_common_ptr codec, int level) {
      // These come of files as some cameras and programs really write them, with every pixel there.
      const int code = codec->err->msg_code;
      const bool is_harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                               code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
      if (level < 0 && !is_harmless) raise(codec);
    };
  }

 private:
  [[noreturn]] static void raise(j_common_ptr codec) {
    if (codec->err->msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
    std::array<char, JMSG_LENGTH_MAX> message{};
    codec->err->format_message(codec, message.data());
    fail("{}: {}", static_cast<Errors*>(codec->err)->context_, message.data());
  }

  std::string context_;
};

/// A jpeg_compress_struct or a jpeg_decompress_struct.
template <class Codec>
struct Owned : Codec {
  explicit Owned(Errors& errors) : Codec{} { this->err = &errors; }
  ~Owned() { jpeg_destroy(reinterpret_cast<j_common_ptr>(this)); }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
};

}  // namespace glow::jpeg
