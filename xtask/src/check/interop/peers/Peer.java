import java.io.StringReader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.AlgorithmParameters;
import java.security.Key;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Locale;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.KeyGenerator;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.bouncycastle.jcajce.SecretKeyWithEncapsulation;
import org.bouncycastle.jcajce.spec.KEMExtractSpec;
import org.bouncycastle.jcajce.spec.KEMGenerateSpec;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;

/**
 * Bouncy Castle as a peer: see exchange.rs for the commands. The JDK encrypts the keys. What moved
 * between versions is named by the properties "provider", "specs" and "frodo".
 */
public final class Peer {
  private static final String PBES2 = "PBEWithHmacSHA256AndAES_256";

  private final Provider provider =
      (Provider) Class.forName(System.getProperty("provider")).getConstructor().newInstance();

  private final String algorithm;
  /** The set's name among the parameters. */
  private final String field;
  private final int secretBits;

  private Peer(String set) throws ReflectiveOperationException {
    algorithm = set.contains("Frodo") ? System.getProperty("frodo") : "CMCE";
    String name = set.toLowerCase(Locale.ROOT).replace("-", "");
    // What 1.84 calls Frodo has no salt.
    field = algorithm.equals("Frodo") ? name.substring(1) : name;
    secretBits = set.contains("-976-") ? 192 : 256;
  }

  public static void main(String[] args) throws Exception {
    Peer peer = new Peer(args[1]);
    switch (args[0]) {
      case "keygen" -> peer.keygen(Path.of(args[2]), Path.of(args[3]));
      case "encap" -> peer.encap(Path.of(args[2]), Path.of(args[3]), Path.of(args[4]));
      case "decap" -> {
        for (int i = 3; i < args.length; i += 2) {
          peer.decap(Path.of(args[2]), Path.of(args[i]), Path.of(args[i + 1]));
        }
      }
      case "lock" -> lock(Path.of(args[2]), Path.of(args[3]), args[4]);
      case "unlock" -> unlock(Path.of(args[2]), Path.of(args[3]), args[4]);
      default -> throw new IllegalArgumentException("unknown command " + args[0]);
    }
  }

  private void keygen(Path publicFile, Path secretFile) throws Exception {
    String specs = System.getProperty("specs") + "." + algorithm + "ParameterSpec";
    Object parameters = Class.forName(specs).getField(field).get(null);
    KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm, provider);
    generator.initialize((AlgorithmParameterSpec) parameters, new SecureRandom());
    KeyPair pair = generator.generateKeyPair();
    Files.write(publicFile, pair.getPublic().getEncoded());
    Files.write(secretFile, pair.getPrivate().getEncoded());
    writePem(Path.of(publicFile + ".pem"), "PUBLIC KEY", pair.getPublic().getEncoded());
    writePem(Path.of(secretFile + ".pem"), "PRIVATE KEY", pair.getPrivate().getEncoded());
  }

  private static void lock(Path secretFile, Path encryptedFile, String words) throws Exception {
    Cipher cipher = Cipher.getInstance(PBES2);
    cipher.init(Cipher.ENCRYPT_MODE, passphrase(words));
    AlgorithmParameters scheme = AlgorithmParameters.getInstance("PBES2");
    scheme.init(cipher.getParameters().getEncoded());
    byte[] der = new EncryptedPrivateKeyInfo(scheme, cipher.doFinal(read(secretFile))).getEncoded();
    writePem(encryptedFile, "ENCRYPTED PRIVATE KEY", der);
  }

  private static void unlock(Path encryptedFile, Path secretFile, String words) throws Exception {
    EncryptedPrivateKeyInfo info = new EncryptedPrivateKeyInfo(read(encryptedFile));
    Cipher cipher = Cipher.getInstance(PBES2);
    cipher.init(Cipher.DECRYPT_MODE, passphrase(words), info.getAlgParameters());
    Files.write(secretFile, cipher.doFinal(info.getEncryptedData()));
  }

  private static Key passphrase(String words) throws Exception {
    return SecretKeyFactory.getInstance(PBES2).generateSecret(new PBEKeySpec(words.toCharArray()));
  }

  /** The DER that a file is, or holds as PEM. */
  private static byte[] read(Path file) throws Exception {
    byte[] bytes = Files.readAllBytes(file);
    if (bytes[0] != '-') {
      return bytes;
    }
    return new PemReader(new StringReader(Files.readString(file))).readPemObject().getContent();
  }

  private static void writePem(Path file, String label, byte[] der) throws Exception {
    try (Writer text = Files.newBufferedWriter(file);
        PemWriter pem = new PemWriter(text)) {
      pem.writeObject(new PemObject(label, der));
    }
  }

  private void encap(Path publicFile, Path ciphertextFile, Path sharedFile) throws Exception {
    PublicKey key = keys().generatePublic(new X509EncodedKeySpec(read(publicFile)));
    SecretKeyWithEncapsulation sealed =
        run(new KEMGenerateSpec.Builder(key, "AES", secretBits).withNoKdf().build());
    Files.write(ciphertextFile, sealed.getEncapsulation());
    Files.write(sharedFile, sealed.getEncoded());
  }

  private void decap(Path secretFile, Path ciphertextFile, Path sharedFile) throws Exception {
    PrivateKey key = keys().generatePrivate(new PKCS8EncodedKeySpec(read(secretFile)));
    byte[] ciphertext = Files.readAllBytes(ciphertextFile);
    SecretKeyWithEncapsulation opened =
        run(new KEMExtractSpec.Builder(key, ciphertext, "AES", secretBits).withNoKdf().build());
    Files.write(sharedFile, opened.getEncoded());
  }

  private KeyFactory keys() throws Exception {
    return KeyFactory.getInstance(algorithm, provider);
  }

  private SecretKeyWithEncapsulation run(AlgorithmParameterSpec operation) throws Exception {
    KeyGenerator generator = KeyGenerator.getInstance(algorithm, provider);
    generator.init(operation, new SecureRandom());
    return (SecretKeyWithEncapsulation) generator.generateKey();
  }
}
