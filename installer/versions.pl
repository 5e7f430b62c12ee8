#!/usr/bin/env perl
# Prints, for each file that has a Windows version resource: its file version, language, product version and name.
use strict;
use warnings;

# A key is in UTF-16, after a header of six bytes. It ends in a zero, and its value starts at a multiple of four.
sub key {
  my $text = join('', map { "$_\0" } split(//, shift)) . "\0\0";
  return quotemeta($text . "\0" x ((6 + length $text) % 4));
}
my ($root, $translation, $product) = map { key($_) } qw(VS_VERSION_INFO Translation ProductVersion);

for my $name (@ARGV) {
  open(my $file, '<:raw', $name) or die "cannot read $name: $!\n";
  my $bytes = do { local $/; <$file> };

  # VS_FIXEDFILEINFO: a signature, the structure's version, then the file's in four halves of two words.
  my ($fixed, $rest) = $bytes =~ /\AMZ.*$root\xBD\x04\xEF\xFE\0\0\x01\0(.{8})(.*)/s or next;
  my ($minor, $major, $revision, $build) = unpack('v4', $fixed);
  my ($language) = $rest =~ /$translation(..)/s;
  my ($text) = $rest =~ /$product((?:[!-~]\0)+)/;
  $language = unpack('v', $language // "\0\0");
  $text = ($text // '-') =~ tr/\0//dr;
  print "$major.$minor.$build.$revision\t$language\t$text\t$name\n";
}
