import {createApp, h, ref} from 'vue';

const Row = {
  name: 'Row',
  props: ['total'],
  setup(props) {
    return () => h('li', props.total);
  },
};

const List = {
  name: 'List',
  setup() {
    const total = ref(0);
    return () => [h('button', {onClick: () => total.value++}, 'Add'), ...Array.from({length: 50}, () => h(Row, {total: total.value}))];
  },
};

createApp(List).mount('#app');
