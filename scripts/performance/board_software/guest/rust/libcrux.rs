//! libcrux's ML-DSA, with an empty context. It picks its AVX2 code as it runs.

#[cfg(set = "ml-dsa-44")]
use libcrux_ml_dsa::ml_dsa_44::{
    self as set, MLDSA44Signature as Signature, MLDSA44SigningKey as SecretKey,
    MLDSA44VerificationKey as PublicKey,
};
#[cfg(set = "ml-dsa-65")]
use libcrux_ml_dsa::ml_dsa_65::{
    self as set, MLDSA65Signature as Signature, MLDSA65SigningKey as SecretKey,
    MLDSA65VerificationKey as PublicKey,
};
#[cfg(set = "ml-dsa-87")]
use libcrux_ml_dsa::ml_dsa_87::{
    self as set, MLDSA87Signature as Signature, MLDSA87SigningKey as SecretKey,
    MLDSA87VerificationKey as PublicKey,
};

fn seed() -> [u8; 32] {
    let mut seed = [0; 32];
    crate::random(&mut seed);
    seed
}

fn put(buffer: &mut [u8], bytes: &[u8]) -> usize {
    buffer[..bytes.len()].copy_from_slice(bytes);
    bytes.len()
}

pub fn keygen(public_key: &mut [u8], secret_key: &mut [u8]) {
    let pair = set::generate_key_pair(seed());
    put(public_key, pair.verification_key.as_slice());
    put(secret_key, pair.signing_key.as_slice());
}

pub struct Keys(PublicKey, SecretKey);

impl Keys {
    pub fn decode(public_key: &[u8], secret_key: &[u8]) -> Option<Self> {
        Some(Self(
            PublicKey::new(*public_key.first_chunk()?),
            SecretKey::new(*secret_key.first_chunk()?),
        ))
    }

    pub fn sign(&mut self, signature: &mut [u8], message: &[u8]) -> Option<usize> {
        let made = set::sign(&self.1, message, &[], seed()).ok()?;
        Some(put(signature, made.as_slice()))
    }

    pub fn verify(&self, signature: &[u8], message: &[u8]) -> bool {
        let signature = signature.try_into().map(Signature::new);
        signature.is_ok_and(|s| set::verify(&self.0, message, &[], &s).is_ok())
    }
}
