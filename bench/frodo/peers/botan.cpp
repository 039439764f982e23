#include "botan_all.h"
#include "side.h"

namespace {

struct State {
  State(const char* set, std::span<const uint8_t> bytes)
      : mode(set), secret(bytes, mode), decryptor(secret, random, "Raw") {}

  Botan::System_RNG random;
  Botan::FrodoKEMMode mode;
  Botan::FrodoKEM_PrivateKey secret;
  Botan::PK_KEM_Decryptor decryptor;
};

void* load(const char* set, const uint8_t* secret, size_t len) { return new State(set, {secret, len}); }

void generate(void* opaque) {
  auto* state = static_cast<State*>(opaque);
  Botan::FrodoKEM_PrivateKey(state->random, state->mode);
}

void encapsulate(void* opaque, uint8_t* ciphertext, uint8_t* shared, const uint8_t* key, size_t len) {
  auto* state = static_cast<State*>(opaque);
  const Botan::FrodoKEM_PublicKey recipient({key, len}, state->mode);
  const auto sealed = Botan::PK_KEM_Encryptor(recipient, "Raw").encrypt(state->random);
  std::ranges::copy(sealed.encapsulated_shared_key(), ciphertext);
  std::ranges::copy(sealed.shared_key(), shared);
}

void decapsulate(void* opaque, uint8_t* shared, const uint8_t* ciphertext, size_t len) {
  std::ranges::copy(static_cast<State*>(opaque)->decryptor.decrypt(std::span(ciphertext, len)), shared);
}

}  // namespace

extern "C" const side botan_side = {load, generate, encapsulate, decapsulate};
