#pragma once

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <string>

#include "support/cli.h"
#include "support/image.h"
#include "support/json.h"

namespace test {

/// A running `glowtool tune`, and a plain HTTP client for it.
class Tuner {
 public:
  struct Reply {
    /// 0 where no connection could be made.
    int status = 0;
    std::string head;
    std::string body;

    Json facts() const { return Json::parse(body.substr(0, body.find('\n'))); }
    Image picture() const {
      const int width = facts()["size"][0];
      const size_t start = body.find('\n') + 1;
      return {width, facts()["size"][1], "R,G,B,A", [&](int x, int y, int c) {
                return static_cast<unsigned char>(body.at(start + 4 * (y * width + x) + c)) / 255.0;
              }};
    }
  };

  explicit Tuner(const std::string& arguments, const std::string& prefix = "")
      // NOLINTNEXTLINE(bugprone-command-processor): the test's own words.
      : output_(popen(fmt::format("echo $$; {} exec '{}' tune -q {}", prefix, program(), arguments).c_str(),
                      "r")),
        process_(std::stoi(line())),
        address(line()),
        port(std::stoi(address.substr(address.rfind(':') + 1))),
        root(address.substr(address.find('/', sizeof "http://"))),
        draft(send("GET", root + "setup").facts()["draft"]) {}
  ~Tuner() {
    kill(process_, SIGTERM);
    pclose(output_);
  }
  Tuner(const Tuner&) = delete;
  Tuner& operator=(const Tuner&) = delete;

  Reply send(const std::string& method, const std::string& path, const std::string& body = "",
             const std::string& headers = "Host: 127.0.0.1\r\n", const char* host = "127.0.0.1") const {
    const int connection = socket(AF_INET, SOCK_STREAM, 0);
    const sockaddr_in place{AF_INET, htons(port), {inet_addr(host)}};
    std::string text;
    if (connect(connection, reinterpret_cast<const sockaddr*>(&place), sizeof place) == 0) {
      const std::string request =
          fmt::format("{} {} HTTP/1.1\r\n{}Connection: close\r\nContent-Length: {}\r\n\r\n{}", method, path,
                      headers, body.size(), body);
      ::send(connection, request.data(), request.size(), MSG_NOSIGNAL);
      std::array<char, 65'536> piece{};
      for (ssize_t count = 0; (count = read(connection, piece.data(), piece.size())) > 0;)
        text.append(piece.data(), count);
    }
    close(connection);
    if (text.empty()) return {};
    const size_t gap = text.find("\r\n\r\n");
    return {std::stoi(text.substr(sizeof "HTTP/1.1")), text.substr(0, gap), text.substr(gap + 4)};
  }

  /// Of the draft, which then follows any edit.
  Reply picture(Json request = Json::object()) {
    request.emplace("draft", draft);
    request.emplace("room", std::array{4000, 4000});
    Reply reply = send("POST", root + "picture", request.dump());
    if (reply.status == 200) draft = reply.facts()["draft"];
    return reply;
  }
  Reply edit(const Json& edit) { return picture({{"edit", edit}}); }
  Reply set(const std::string& field, const std::string& text, int glow = 0) {
    return edit({{"kind", "set"}, {"field", field}, {"text", text}, {"glow", glow}});
  }
  Reply save() const { return send("POST", root + "save", Json{{"draft", draft}}.dump()); }

 private:
  std::string line() const {
    std::string text;
    for (int letter = 0; (letter = std::fgetc(output_)) != EOF && letter != '\n';)
      text += static_cast<char>(letter);
    return text;
  }

  std::FILE* output_;
  pid_t process_;

 public:
  const std::string address;
  const int port;
  const std::string root;
  Json draft;
};

}  // namespace test
