#!/usr/bin/env bash
# OpenSSL's commands with the provider, beside `goppa`. Each argument is a folder of another library's
# secret key, with a ciphertext and its secret.
set -euo pipefail
trap 'echo "line $LINENO failed" >&2' ERR

# Takes a phrase of the message, and the command.
refused() {
  ! "${@:2}" >/dev/null 2>message && grep -q "$1" message && return
  echo "${*:2}: no refusal with \"$1\" in: $(<message)" >&2
  return 1
}

for sample; do
  openssl pkeyutl -decap -inkey "$sample/secret.der" -in "$sample/ciphertext.bin" -secret received
  cmp received "$sample/shared.bin"
  openssl pkey -in "$sample/secret.der" -outform der | cmp - "$sample/secret.der"
done

for set in FrodoKEM-976-SHAKE eFrodoKEM-1344-AES mceliece460896f mceliece6960119pcf; do
  rm -f theirs.* ours.* ./*.ct
  openssl genpkey -algorithm $set -out theirs.key
  openssl pkey -in theirs.key -pubout -out theirs.pub
  goppa pubkey --secret theirs.key --public - | cmp - theirs.pub
  goppa encap --public theirs.pub --ciphertext theirs.ct --shared theirs.ss
  openssl pkeyutl -decap -inkey theirs.key -in theirs.ct -secret received
  cmp received theirs.ss

  goppa keygen --set $set --public ours.pub --secret ours.key
  openssl pkey -in ours.key | cmp - ours.key
  openssl pkeyutl -encap -pubin -inkey ours.pub -out ours.ct -secret sent
  goppa decap --secret ours.key --ciphertext ours.ct --shared - | cmp - sent
done

echo example >passphrase
openssl pkey -in ours.key -aes-256-cbc -passout file:passphrase -out locked
grep -q ENCRYPTED locked
goppa decap --secret locked --passphrase-file passphrase --ciphertext ours.ct --shared - | cmp - sent
openssl pkey -in locked -passin file:passphrase | cmp - ours.key
openssl genpkey -algorithm FrodoKEM-976-AES -aes-256-cbc -pass file:passphrase | grep ENCRYPTED >/dev/null
[[ $(openssl pkey -in ours.key -text -noout) == "$set secret key, "*" bytes" ]]

refused "AES-256-CBC" openssl pkey -in ours.key -aes-128-cbc -passout file:passphrase
refused "length" openssl pkeyutl -decap -inkey ours.key -in passphrase -secret received
openssl pkey -in ours.key -outform der -out damaged
printf 'damage' | dd of=damaged bs=1 seek=500 conv=notrunc status=none
refused "secret key" openssl pkey -in damaged

# Other algorithms' files are left to their own providers.
openssl genpkey -algorithm ML-KEM-768 | openssl pkey -noout
