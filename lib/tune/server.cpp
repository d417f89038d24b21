#include "tune/server.h"

#include <httplib.h>

#include <array>
#include <atomic>
#include <random>

#include "base/error.h"
#include "base/text.h"

namespace glow {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* loopback = "127.0.0.1";
constexpr size_t largest_request = size_t{1} << 20;

struct PageFile {
  std::string_view name;
  std::string_view text;
};

constexpr auto page_files = std::to_array<PageFile>({
#include "tune_page.inc"
});

std::string random_token() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

/// Takes as long for a near miss as for a far one.
bool starts_with_secret(std::string_view path, std::string_view secret) {
  if (path.size() < secret.size()) return false;
  unsigned differences = 0;
  for (size_t i = 0; i < secret.size(); ++i) differences |= static_cast<unsigned>(path[i] ^ secret[i]);
  return differences == 0;
}

/// Another site can reach this port from the user's browser, under its own name or with its own Origin. Any
/// port will do, because a tunnel may change it.
bool is_from_the_page(const Request& request) {
  const std::string host = request.get_header_value("Host");
  return is_listed("127.0.0.1,localhost", host.substr(0, host.find(':'))) &&
         (!request.has_header("Origin") || request.get_header_value("Origin") == "http://" + host);
}

void refuse(Response& response, int status, const std::string& reason) {
  response.status = status;
  response.set_content(to_utf8(reason), "text/plain; charset=utf-8");
}

/// Every failure is told to the page.
httplib::Server::Handler answer_with(std::function<std::string(const std::string&)> answer) {
  return [answer = std::move(answer)](const Request& request, Response& response) {
    try {
      response.set_content(answer(request.body), "application/octet-stream");
    } catch (const std::exception& error) {
      refuse(response, httplib::UnprocessableContent_422, describe(error));
    }
  };
}

void add_page(httplib::Server& server, const std::string& root) {
  for (const PageFile& file : page_files) {
    const std::string_view extension = file.name.substr(file.name.rfind('.') + 1);
    const std::string type =
        fmt::format("text/{}; charset=utf-8", extension == "js" ? "javascript" : extension);
    server.Get(root + std::string(extension == "html" ? "" : file.name),
               [&file, type](const Request&, Response& response) {
                 response.set_content(file.text.data(), file.text.size(), type);
               });
  }
}

}  // namespace

void serve(TuneSession& session, const std::function<void(const PageAddress&)>& on_listening) {
  const std::string root = "/" + random_token() + "/";
  const std::string ticket = "/" + random_token();
  std::atomic<bool> is_ticket_used = false;

  httplib::Server server;
  // By default it would share its port with any other program that asks for it.
  server.set_socket_options([](socket_t) {});
  server.set_tcp_nodelay(true).set_payload_max_length(largest_request);
  server.set_default_headers(
      {{"Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'"},
       {"Cache-Control", "no-store"},
       {"Referrer-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"}});
  server.set_pre_routing_handler([&](const Request& request, Response& response) {
    using enum httplib::Server::HandlerResponse;
    const bool is_ours = is_from_the_page(request);
    if (is_ours && starts_with_secret(request.path, root)) return Unhandled;
    if (is_ours && starts_with_secret(request.path, ticket) && !is_ticket_used.exchange(true)) {
      response.set_redirect(root);
    } else {
      refuse(response, httplib::Forbidden_403, "open the address that glowtool tune printed");
    }
    return Handled;
  });
  server.set_error_handler([](const Request&, Response& response) {
    if (response.status == httplib::PayloadTooLarge_413)
      refuse(response, response.status,
             fmt::format("the request is past the limit of {} bytes", largest_request));
  });

  add_page(server, root);
  server.Get(root + "setup", answer_with([&](const std::string&) { return session.setup(); }));
  server.Post(root + "picture", answer_with([&](const std::string& body) { return session.picture(body); }));
  server.Post(root + "save", answer_with([&](const std::string& body) { return session.save(body); }));

  const int port = server.bind_to_any_port(loopback);
  if (port < 0) fail("cannot listen on {}: {}", loopback, system_message());
  const std::string origin = fmt::format("http://{}:{}", loopback, port);
  on_listening({origin + root, origin + ticket});
  server.listen_after_bind();
  fail("can no longer listen on {}: {}", origin, system_message());
}

}  // namespace glow
