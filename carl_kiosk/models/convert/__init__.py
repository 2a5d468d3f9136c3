"""From a publisher's safetensors to CTranslate2 with int8 weights, without torch.

The model cache runs this as a program. Nothing else imports it.
"""
