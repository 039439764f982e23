# `wiping.sh GOPPA SET BACKEND OPERATION`: one use of the command, for `src/bin/scan`.
set -eu
goppa=$1 set=--set=$2
export GOPPA_BACKEND=$3
case $2 in Frodo*) kem=frodokem ;; *) kem=mceliece ;; esac

# Only the last program is searched.
helper() { env -u LD_PRELOAD "$goppa" "$@"; }

# Unlike a helper's, this identity is made of the known randomness.
identity() { "$@" "$goppa" identity --kem $kem --output key.file --recipient new.pub; }
encrypt() { "$@" "$goppa" encrypt --recipient new.pub --output file.age message; }
# The plugin's state machine $1 gets the identity, the command $2 with the body $3, and two acknowledgements.
plugin() {
  read -r line <key.file
  printf -- '-> %s\n%s\n' "add-identity $line" '' "$2" "$3" extension-labels '' done '' ok '' ok '' >commands
  exec "${goppa%/*}/age-plugin-goppa" "--age-plugin=$1" <commands >replies
}

case $4 in
  generate) exec "$goppa" keygen "$set" --public new.pub --secret key.file ;;
  seeded) exec "$goppa" keygen "$set" --public new.pub --secret key.file --seed-file seed ;;
  encapsulate) exec "$goppa" encap "$set" --public public --ciphertext new.ct --shared outputs ;;
  rebuild) exec "$goppa" pubkey "$set" --secret secret --public new.pub ;;
  decapsulate) exec "$goppa" decap "$set" --secret secret --ciphertext ciphertext --shared outputs ;;
  files)
    helper keygen "$set" --public new.pub --secret key.file --seed-file seed
    exec "$goppa" convert "$set" key.file --to raw --output raw.key ;;
  lock) exec "$goppa" keygen "$set" --public new.pub --secret locked --seed-file seed --passphrase-file passphrase ;;
  unlock)
    helper keygen "$set" --public new.pub --secret locked --seed-file seed --passphrase-file passphrase
    exec "$goppa" decap --secret locked --passphrase-file passphrase --ciphertext ciphertext --shared outputs ;;
  errors) exec "$goppa" decap "$set" --secret secret --ciphertext ciphertext --shared none/x 2>errors ;;
  age-identity) identity exec ;;
  age-encrypt) identity && encrypt exec ;;
  age-decrypt) identity && encrypt && exec "$goppa" decrypt --identity key.file --output plain file.age ;;
  age-plugin-wrap) identity && plugin recipient-v1 wrap-file-key m7Jx3Kq9Zt1VbWn5Rc0YhQ ;;
  age-plugin-unwrap)
    identity && encrypt
    { read -r version; read -r arrow words; read -r body; } <file.age
    plugin identity-v1 "recipient-stanza 0 $words" "$body" ;;
  planted) exec od secret >/dev/null ;;
esac
exit 1
