message.duplicate-field:
  hit:
    - says: [Subject, a different, '"One"', '"Two"']
      level: error
      input: |
        {mail}
        {~}Subject: One
        {^}subject: Two
    - says: the same
      input: |
        {mime}
        {~}To: a@example.com
        {^}To: a@example.com
  miss:
    - |
      {mail}
      Comments: One
      Comments: Two
      Keywords: one
      Keywords: two
    - |
      {mixed}
      --b
      Subject: A part
      Subject: is no message

      --b--

message.field-missing:
  hit:
    - profile: mail
      level: error
      count: 2
      says: Date
      input: |
        {^}{mime}
        To: a@example.com
    - level: note
      count: 1
      says: From
      input: |
        {^}{mime}
        Date: 4 Jan 2021 10:00 +0000
    - profile: mail
      says: Sender
      input: |
        Date: 4 Jan 2021 10:00 +0000
        {^}From: a@example.com, b@example.com
  miss:
    - profile: mail
      input: |
        Date: 4 Jan 2021 10:00 +0000
        From: a@example.com, b@example.com
        Sender: a@example.com
    - profile: mail
      conforming: true
      input: |
        Date: 4 Jan 2021 10:00 +0000
        From: Robots: a@example.com, b@example.com;
    - |
      {mail}
      Content-Type: message/rfc822

      From: a@example.com, b@example.com

message.id-missing:
  hit:
    - profile: mail
      level: warning
      input: |
        {^}Date: 4 Jan 2021 10:00 +0000
        From: a@example.com
  miss:
    - |
      {mail}
      Content-Type: message/rfc822

      From: a@example.com

message.sender-redundant:
  hit:
    - profile: mail
      level: warning
      input: |
        {mime}
        {~}From: Ann <ann@example.com>
        {^}Sender: ann@EXAMPLE.com (Ann)
    - says: Resent-Sender
      input: |
        Resent-Date: 4 Jan 2021 10:00 +0000
        {~}Resent-Sender: bob@example.com
        {^}Resent-From: bob@example.com
        {mail}
  miss:
    - |
      {mail}
      Sender: Ann@example.com
    - |
      {mime}
      From: ann@example.com, bob@example.com
      Sender: ann@example.com

message.address-syntax:
  hit:
    - {says: no "@" and domain, level: note, input: "{mime}\nFrom: <Saved {^}by Blink>\n"}
    - {says: no "@" and domain, level: error, profile: mail, input: "{mail}\nTo: root{^}\n"}
    - {says: unpaired, input: "{mail}\nTo: Bob {^}<bob@example.com\n"}
    - {says: stray, input: "{mail}\nTo: bob@example.com{^}>\n"}
    - {says: stray, input: "{mail}\nTo: <{^}<bob@example.com>>\n"}
    - {says: local part, input: "{mail}\nCc: bob.{^}.b@example.com\n"}
    - {says: local part, input: "{mail}\nCc: <bob {^}b@example.com>\n"}
    - {says: domain is malformed, input: "{mail}\nTo: bob@example.{^}\n"}
    - {says: domain is malformed, input: "{mail}\nTo: <bob@example {^}com>\n"}
    - {says: square bracket, input: "{mail}\nTo: bob@{^}[192.0.2.1\n"}
    - {says: second "@", input: "{mail}\nTo: bob@a{^}@example.com\n"}
    - {says: unquoted special, input: "{mail}\nTo: Doe{^}, Bob <bob@example.com>\n"}
    - {says: unquoted special, input: "{mail}\nTo: bob{^}@example.com <bob@example.com>\n"}
    - {says: unquoted special, input: "{mail}\nTo: Bob {^}[IT] <bob@example.com>\n"}
    - {says: comma is missing, input: "{mail}\nTo: <a@example.com> {^}<b@example.com>\n"}
    - {says: comma is missing, input: "{mail}\nTo: a@example.com{^}; b@example.com\n"}
    - {says: no name, input: "{mail}\nTo: {^}:;\n"}
    - {says: semicolon, input: "{mail}\nTo: {^}Team: a@example.com\n"}
    - {says: empty, input: "{mail}\nReply-To:{^} (nobody)\n"}
    - {says: empty, input: "{mail}\nTo: <{^}>\n"}
    - {says: stray text, input: "{mail}\nSender: a@example.com{^}, b@example.com\n"}
    - {says: Resent-To, input: "Resent-To: bob{^}\n{mail}\n"}
  miss:
    - profile: mail
      conforming: true
      input: |
        {mail}
        To: "Doe, Bob" <bob@example.com>, Team: a@example.com, (the (big) one)
         "b \" c"@[192.0.2.1];, undisclosed-recipients:;
        Cc: o'neil+x/y=z?@example.com (Neil), (c) d (e) @ (f) example.com
        Sender: Robots:;
        Reply-To: Zoë <zoë@example.com>
        Bcc:
    - |
      {mail}
      To: Bob Q. Doe <@relay.example.com:bob . doe@example.com>,, ann@example.com
    - |
      {mail}
      To: "Bob <bob@example.com>

message.date-syntax:
  hit:
    - {level: note, input: "{mime}\nDate: {^}yesterday\n"}
    - {profile: mail, level: error, input: "{mime}\nDate: 4 Jan 2021 10:00:00{^}\n"}
    - "Received: by example.com; 4 {^}January 2021 10:00 +0000\n{mail}\n"
    - "Resent-Date:{^}\n{mail}\n"
  miss:
    - "{mime}\nDate: 4 Jan 21 10:00 EST\n"
    - "Received: by example.com (a; b); Mon,\n 4 Jan 2021 10:00:00 -0000 (UTC; c)\n{mail}\n"

message.date-invalid:
  hit:
    - {profile: mail, level: error, input: "{mime}\nDate: {^}Tue, 4 Jan 2021 10:00 +0000\n"}
    - "{mime}\nDate: {^}29 Feb 2100 10:00 +0000\n"
    - "{mime}\nDate: 4 Jan {^}1899 10:00 +0000\n"
    - "{mime}\nDate: 4 Jan 2021 {^}24:00 +0000\n"
    - "{mime}\nDate: 4 Jan 2021 10:{^}60 +0000\n"
    - "{mime}\nDate: 4 Jan 2021 10:00:{^}61 +0000\n"
    - "{mime}\nDate: 4 Jan 2021 10:00 {^}+0160\n"
  miss:
    - "{mime}\nDate: Tue, 29 Feb 2000 23:59:60 +9959\n"

message.field-syntax:
  hit:
    - {profile: mail, level: error, says: '"1@example.com"', input: "{mime}\nMessage-ID: {^}1@example.com\n"}
    - "{mime}\nMessage-ID: <12345{^}>\n"
    - "{mime}\nMessage-ID: <1@example.com> {^}<2@example.com>\n"
    - "{mail}\nReferences: <1@example.com>{^},<2@example.com>\n"
    - "{mail}\nIn-Reply-To: {^}<1@example.com\n"
    - "{mail}\nKeywords: one{^}; two\n"
    - "Return-Path: {^}ann@example.com\n{mail}\n"
    - "Received: by 2001{^}:db8::1; 4 Jan 2021 10:00 +0000\n{mail}\n"
    - "Received: from a.example.com.{^}; 4 Jan 2021 10:00 +0000\n{mail}\n"
    - "Resent-Message-ID: <a@{^}>\n{mail}\n"
  miss:
    - profile: mail
      conforming: true
      input: |
        Return-Path: < (bounce) >
        Received: (qmail 1 invoked by uid 2); 4 Jan 2021 10:00 +0000
        Received: from [192.0.2.1] (helo) by mx.example.com with ESMTP id 15.1.2
         for <bob@example.com> "and" bob@example.com; 4 Jan 2021 10:00 +0000
        {mail}
        References: <1@example.com><2@[192.0.2.1]> (last)
        Keywords: one two, "three, four"
    - "{mail}\nIn-Reply-To: Your note of Jan. 4 <1@example.com>\n"

message.obsolete-syntax:
  hit:
    - {profile: mail, level: error, input: "{mime}\nDate: Mon, 4 Jan 2021 10:00:00 {^}GMT\n"}
    - {level: note, input: "{mime}\nDate: 4 Jan {^}21 10:00 +0000\n"}
    - {says: source route, input: "{mail}\nTo: <{^}@a.example.com,@b.example.com:bob@example.com>\n"}
    - {says: empty item, input: "{mail}\nTo: a@example.com,{^},b@example.com\n"}
    - {says: empty item, input: "{mail}\nTo: a@example.com{^},\n"}
    - {says: empty item, input: "{mail}\nBcc: {^},\n"}
    - {says: unquoted dot, input: "{mail}\nTo: Bob Q{^}. Doe <bob@example.com>\n"}
    - {says: next to a dot, input: "{mail}\nTo: bob@example{^} .com\n"}
    - {says: quoted word, input: "{mail}\nTo: bob.{^}\"doe\"@example.com\n"}
    - {says: inside an id, input: "{mime}\nMessage-ID: <1{^} @example.com>\n"}
    - {says: quoted word, input: "{mime}\nMessage-ID: <{^}\"1\"@example.com>\n"}
    - {says: words, input: "{mail}\nIn-Reply-To: {^}Your note <1@example.com>\n"}
    - {says: empty list, input: "{mail}\nReferences:{^}\n"}
    - {says: empty item, input: "{mail}\nKeywords: one,{^},two\n"}
    - {says: no semicolon, input: "Received: by example.com{^}\n{mail}\n"}
    - {says: itself, input: "Resent-Reply-To:{^} a@example.com\n{mail}\n"}
  miss:
    - |
      {mail}
      To: "Bob Q. Doe" < bob.doe (x) @ example.com >, "a b"@example.com, Team: (none);

message.resent-block:
  hit:
    - profile: mail
      level: error
      count: 2
      input: |
        {^}Resent-To: bob@example.com
        {mail}
    - says: Resent-Date
      count: 1
      input: |
        Resent-Date: 4 Jan 2021 10:00 +0000
        Resent-From: bob@example.com
        {^}Resent-From: cy@example.com
        {mail}
    - says: Resent-Sender
      input: |
        Resent-Date: 4 Jan 2021 10:00 +0000
        {^}Resent-From: bob@example.com, cy@example.com
        {mail}
  miss:
    - |
      Resent-Date: 5 Jan 2021 10:00 +0000
      Resent-From: bob@example.com, cy@example.com
      Resent-Sender: bob@example.com
      Resent-Date: 4 Jan 2021 10:00 +0000
      Resent-From: di@example.com
      {mail}

message.trace-order:
  hit:
    - profile: mail
      level: warning
      input: |
        {~}{mail}
        {^}Received: by example.com; 4 Jan 2021 10:00 +0000
    - |
      {~}{mail}
      {^}Resent-From: bob@example.com
  miss:
    - |
      {mime}
      Keywords: early
      Received: by example.com; 4 Jan 2021 10:00 +0000
      From: ann@example.com

message.return-path-repeated:
  hit:
    - level: note
      profile: mail
      input: |
        {~}Return-Path: <a@example.com>
        {^}Return-Path: <b@example.com>
        {mail}
  miss:
    - |
      Return-Path: <a@example.com>
      Received: by b.example.com; 4 Jan 2021 10:01 +0000
      Received: by a.example.com; 4 Jan 2021 10:00 +0000
      {mail}
