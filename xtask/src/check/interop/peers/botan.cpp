// Botan as a peer: see exchange.rs for the commands.

#include "botan_all.h"

#include <fstream>
#include <iostream>
#include <iterator>

namespace {

std::vector<uint8_t> read(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void write(const std::string& path, std::span<const uint8_t> bytes) {
  std::ofstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
}

void write_text(const std::string& path, const std::string& text) {
  write(path, std::vector<uint8_t>(text.begin(), text.end()));
}

void run(const std::vector<std::string>& args) {
  Botan::System_RNG random;
  const std::string &command = args.at(0), &set = args.at(1);
  if (command == "keygen") {
    const std::string_view prefix = "mceliece";
    const auto key = set.starts_with(prefix)
                         ? Botan::create_private_key("ClassicMcEliece", random, set.substr(prefix.size()))
                         : Botan::create_private_key("FrodoKEM", random, set);
    write(args.at(2), Botan::X509::BER_encode(*key));
    write(args.at(3), Botan::PKCS8::BER_encode(*key));
    write_text(args.at(2) + ".pem", Botan::X509::PEM_encode(*key));
    write_text(args.at(3) + ".pem", Botan::PKCS8::PEM_encode(*key));
  } else if (command == "lock") {
    const auto key = Botan::PKCS8::load_key(read(args.at(2)));
    write_text(args.at(3), Botan::PKCS8::PEM_encode(*key, random, args.at(4)));
  } else if (command == "unlock") {
    const auto key = Botan::PKCS8::load_key(read(args.at(2)), args.at(4));
    write(args.at(3), Botan::PKCS8::BER_encode(*key));
  } else if (command == "encap") {
    const auto key = Botan::X509::load_key(read(args.at(2)));
    const auto sealed = Botan::PK_KEM_Encryptor(*key, "Raw").encrypt(random);
    write(args.at(3), sealed.encapsulated_shared_key());
    write(args.at(4), sealed.shared_key());
  } else if (command == "decap") {
    const auto key = Botan::PKCS8::load_key(read(args.at(2)));
    Botan::PK_KEM_Decryptor decryptor(*key, random, "Raw");
    for (size_t i = 3; i < args.size(); i += 2) {
      write(args.at(i + 1), decryptor.decrypt(read(args.at(i))));
    }
  } else {
    throw std::invalid_argument("unknown command " + command);
  }
}

}  // namespace

int main(int count, char** values) {
  try {
    run({values + 1, values + count});
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
