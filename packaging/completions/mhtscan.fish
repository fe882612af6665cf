# fish completion for mhtscan

function __mhtscan_offer -a commands
    complete -c mhtscan -n "__fish_seen_subcommand_from $commands" $argv[2..]
end

complete -c mhtscan -n __fish_use_subcommand -f -a scan -d 'Judge files'
complete -c mhtscan -n __fish_use_subcommand -f -a validate -d 'Check files against the RFCs'
complete -c mhtscan -n __fish_use_subcommand -f -a extract -d 'Write out the decoded parts'
complete -c mhtscan -n __fish_use_subcommand -f -a explain -d 'Say what an id means'
complete -c mhtscan -n __fish_use_subcommand -f -a rules -d 'List, check or test rule packs'
complete -c mhtscan -n __fish_use_subcommand -f -a facts -d 'Print what rules can see'
complete -c mhtscan -s h -l help -d 'Show help'
complete -c mhtscan -s V -l version -d 'Show the version'
complete -c mhtscan -l config -r -d 'Site policy and limits'

set -l reporting 'scan validate'
set -l scanning 'scan extract facts'
set -l reading "$scanning validate"

__mhtscan_offer rules -a 'list check test fields lists'
__mhtscan_offer "$reporting explain rules facts" -s f -l format -x -a 'text json sarif junit html' -d 'Output format'
__mhtscan_offer $reporting -l color -x -a 'auto always never' -d 'When to use colour'
__mhtscan_offer validate -l notes -d 'List each note'
__mhtscan_offer $reporting -s v -l verbose -d 'Cut no list short'
__mhtscan_offer $reporting -l summary -d 'End with a summary'
__mhtscan_offer $reporting -l timings -d 'Add the time for each input'
__mhtscan_offer extract -s o -l output -x -a '(__fish_complete_directories)' -d 'Folder to write to'
__mhtscan_offer extract -l part -x -d 'Write one part to standard output'
__mhtscan_offer extract -l message -x -d 'Message of an mbox'
__mhtscan_offer 'scan extract' -l md5 -d 'Add MD5 hashes'
__mhtscan_offer 'scan extract' -l sha1 -d 'Add SHA-1 hashes'
__mhtscan_offer "$reporting facts" -l files-from -r -d 'Read paths from a file'
__mhtscan_offer "$reporting facts" -s 0 -l null -d 'Those paths end in NUL'
__mhtscan_offer $reading -l no-split -d 'Take each file for one message'
__mhtscan_offer $reading -l profile -x -a 'auto archive mail' -d 'Rules for archives or for mail'
__mhtscan_offer $reading -l base-url -x -d 'Where the file was fetched from'
__mhtscan_offer $scanning -l password -x -d 'Try it on locked archives'
__mhtscan_offer $reading -l every-reading -d 'Use all three readings everywhere'
__mhtscan_offer $reading -s j -l jobs -x -d 'Worker processes'
__mhtscan_offer "$scanning rules explain" -l rules -r -d 'Add a rule pack'
__mhtscan_offer "$reporting extract" -l ignore -x -d 'Leave out an id or family'
__mhtscan_offer scan -l fail-on -x -a 'info low medium high critical' -d 'Level that exits with 1'
__mhtscan_offer validate -l fail-on -x -a 'note warning error' -d 'Level that exits with 1'
__mhtscan_offer $reporting -l exit-zero -d 'Never exit with 1'
__mhtscan_offer $reading -l max-input -x -d 'Limit on one input'
__mhtscan_offer $reading -l max-depth -x -d 'Limit on nesting'
__mhtscan_offer $reading -l max-parts -x -d 'Limit on parts'
__mhtscan_offer $reading -l max-header-field -x -d 'Limit on one header field'
__mhtscan_offer $scanning -l max-unpacked -x -d 'Limit on unpacked bytes'
__mhtscan_offer $reading -l max-seconds -x -d 'Limit on time for one input'

functions -e __mhtscan_offer
