"""Keywords from lexical chains (Ercan, *KeyPhrase Extraction with Lexical Chains*)."""
