#include "results/page/packing.h"

#include <fmt/core.h>
#include <zlib.h>

#include <stdexcept>

extern "C" {
#include <b64/cencode.h>
}

namespace litmus::results::page {
namespace {

std::string deflated(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  const int status =
      compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), Z_BEST_COMPRESSION);
  if (status != Z_OK) throw std::runtime_error(fmt::format("zlib: {}", zError(status)));
  packed.resize(size);
  return packed;
}

std::string in_base64(std::string_view bytes) {
  std::string text(2 * bytes.size() + 8, '\0');
  base64_encodestate state;
  base64_init_encodestate(&state);
  std::size_t size =
      base64_encode_block(bytes.data(), static_cast<int>(bytes.size()), text.data(), &state);
  size += base64_encode_blockend(text.data() + size, &state);
  text.resize(size);
  return text;
}

}  // namespace

std::string binary_part(std::string_view id, std::string_view bytes) {
  return fmt::format("<script type=\"text/plain\" id=\"part-{}\">{}</script>\n", id,
                     in_base64(deflated(bytes)));
}

std::string json_part(std::string_view id, const Json& json) {
  return binary_part(id, json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

std::uint32_t TextTable::number_of(std::string_view text) {
  const auto [known, is_new] = numbers_.try_emplace(std::string(text), texts_.size());
  if (is_new) texts_.emplace_back(text);
  return known->second;
}

}  // namespace litmus::results::page
