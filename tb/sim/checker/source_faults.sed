# Mistakes in the RTL's source, for source_faults_test.c. Each spoils an operation that few programs use.

# The core's mulhsu takes its second operand as signed.
s/{!request_i.operation\[1\] && b_i\[31\]/{request_i.operation != 2'd3 \&\& b_i[31]/

# A byte's sign is taken from its bit 6.
s/half\[15\] : low\[7\]/half[15] : low[6]/
s/word\[15\] : word\[7\]/word[15] : word[6]/

# A cell's max compares without sign.
s/\(is_signed *= op inside {OpMin,\) OpMax,/\1/

# A write to the mailbox replaces a word that is unread. The RTL's own assertion must find this one.
s/\(write && index == MailboxSend\) && !has_mail_o\[Other\]/\1/
